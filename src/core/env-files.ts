/** `.env` and its kin, such as `.env.local`, `.envrc` and `prod.env`. They hold secrets, so they are neither served nor shown to a model. */
export const isEnvFile = (path: string) => /(^|\/)\.env|\.env$/i.test(path);
