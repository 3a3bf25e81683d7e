/** `.env` and its kin, such as `.env.local` and `.envrc`. They hold secrets, so they are neither served nor shown to a model. */
export const isEnvFile = (path: string) => /(^|\/)\.env/i.test(path);
