export interface PublishedRulesTables {
  /** `rules` is JSON, and keeps the collections and fields that later versions removed. */
  publishedRules: { projectId: string; rules: string };
}
