/** Every grant has `offline_access`, asked for or not: without a refresh token a person would sign in every hour. */
export const scopesOf = (readOnly: boolean) => ['read', ...(readOnly ? [] : ['write']), 'offline_access'];

/** Scopes that mean nothing here, such as `openid`, are ignored. */
export function asksReadOnly(scope: string | null): boolean {
  const asked = scope?.split(' ') ?? [];
  return asked.includes('read') && !asked.includes('write');
}
