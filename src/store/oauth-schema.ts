/** The parts of Better Auth's OAuth tables that our own queries use. */
export interface OAuthTables {
  oauthClient: { clientId: string; name: string | null };
}
