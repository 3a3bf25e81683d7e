export interface FoundKey {
  kind: string;
  text: string;
}

/** Keys that are meant for browsers (`pk_`, `AIza`, `sb_publishable_`, `pk.`) match none of these. */
const kinds: [kind: string, pattern: RegExp][] = [
  ['an Anthropic API key', /sk-ant-[a-z]+\d\d-[\w-]{40,400}/],
  ['an OpenRouter API key', /sk-or-v1-[\da-f]{64}/],
  ['an OpenAI API key', /sk-(?:proj|svcacct|admin|None)-[\w-]{40,400}|sk-[A-Za-z\d]{48}\b/],
  ['a secret API key', /sk-[\da-f]{32}\b|sk_[\da-f]{48}\b/],
  ['a Stripe secret key', /[sr]k_(?:live|test)_[A-Za-z\d]{20,400}/],
  ['a webhook signing secret', /whsec_[A-Za-z\d+/]{32,100}/],
  // A signed link to a file shows the key's id, and gives away nothing.
  ['an AWS access key', /AKIA(?<!(?:Credential|AWSAccessKeyId)=AKIA)[A-Z2-7\d]{16}\b/],
  [
    'an AWS secret key',
    /(?:secret_access_key|SECRET_ACCESS_KEY|[sS]ecretAccessKey)["'`\s:=]{1,8}[A-Za-z\d+/]{40}(?![\w+/])/,
  ],
  ['a GitHub token', /gh[pousr]_[A-Za-z\d]{36,255}|github_pat_\w{70,255}/],
  ['a GitLab token', /glpat-[\w-]{20,255}/],
  ['a Slack token', /(?:xox[abeprs]|xapp)-\d{1,20}-[A-Za-z\d-]{20,255}/],
  ['a Slack webhook', /hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{24}/],
  ['a SendGrid API key', /SG\.[\w-]{22}\.[\w-]{43}/],
  ['a Resend API key', /re_[A-Za-z\d]{8}_[A-Za-z\d]{24}\b/],
  ['a Supabase secret key', /sb_secret_[\w-]{22,100}|sbp_[\da-f]{40}/],
  ['a Supabase service_role key', /eyJ[\w-]{10,400}\.eyJ[\w-]{10,2000}\.[\w-]{20,700}/],
  ['a Mapbox secret token', /sk\.eyJ[\w-]{20,400}\.[\w-]{20,100}/],
  ['a Google client secret', /GOCSPX-[\w-]{28}/],
  ['a Groq API key', /gsk_[A-Za-z\d]{52}/],
  ['an xAI API key', /xai-[A-Za-z\d]{80}/],
  ['a Perplexity API key', /pplx-[A-Za-z\d]{48}/],
  ['a Hugging Face token', /hf_[A-Za-z\d]{34}\b/],
  ['a Replicate token', /r8_[A-Za-z\d]{37}\b/],
  ['an npm token', /npm_[A-Za-z\d]{36}\b/],
  ['a Setherion API key', /sth_[\da-f]{48}/],
  // Code that reads keys names the heading too, but has no key after it.
  ['a private key', /BEGIN [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----(?:[\s"'`+,]|\\+[rn]){1,80}[A-Za-z\d+/]{60,76}/],
];

const anyKey = new RegExp(kinds.map(([, { source }]) => `(${source})`).join('|'), 'g');
/** A key starts a word, or follows an escape such as `\n` or `%20`. */
const insideWord = /(?<!\\|%[\dA-F])[A-Za-z\d]$/;
const placeholder = /(\w)\1{7}|x{6}|example|placeholder|your[_-]|your\w{0,12}key|[_-]here$|12345678|abcdefgh/i;

function isSecret(text: string): boolean {
  if (text.startsWith('eyJ'))
    return /"role"\s*:\s*"service_role"/.test(Buffer.from(text.split('.')[1] ?? '', 'base64url').toString());
  // Some formats of private key start with a run of one letter.
  return text.startsWith('BEGIN') ? new Set(text.slice(-60)).size > 12 : !placeholder.test(text);
}

export function findKeys(content: string): FoundKey[] {
  const found = new Map<string, FoundKey>();
  for (const { 0: text, index, ...groups } of content.matchAll(anyKey)) {
    if (insideWord.test(content.slice(Math.max(0, index - 3), index)) || !isSecret(text)) continue;
    const [kind = ''] = kinds.find((_, position) => groups[position + 1] !== undefined) ?? [];
    // The end of a match is the key itself, which reads the same in the source and in the output.
    const key = /[\w+/.-]*$/.exec(text)?.[0].slice(-48) ?? text;
    // A copy, because a slice would keep the whole file in the cache.
    found.set(key, { kind, text: Buffer.from(key).toString() });
  }
  return [...found.values()];
}
