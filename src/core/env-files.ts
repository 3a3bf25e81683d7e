import { parseEnv } from 'node:util';

/** `.env` and its kin, such as `.env.local`, `.envrc` and `prod.env`. They hold secrets, so they are neither served nor shown to a model. */
export const isEnvFile = (path: string) => /(^|\/)\.env|\.env$/i.test(path);

/** Node's parser drops a lone CR, which would join the lines around it. */
export const parseEnvFile = (text: string) => parseEnv(text.replace(/\r\n?/g, '\n'));
