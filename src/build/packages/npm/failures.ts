interface NpmError extends Error {
  code?: string;
  statusCode?: number;
  pkgid?: string;
  /** With `wanted`, the package that has no such version. */
  name: string;
  wanted?: string;
}

const mostMegabytes = 2048;

export function checkSize(unpackedBytes: number): void {
  if (unpackedBytes > mostMegabytes * 2 ** 20) throw Object.assign(new Error('too large'), { code: 'TOO_LARGE' });
}

/** Whether the fault lies with one package, and not with the registry or this machine. */
export const isOfOnePackage = (error: unknown) =>
  /^(E40[134]|ETARGET|ENOVERSIONS|EINTEGRITY|NOT_FROM_REGISTRY)$/.test((error as NpmError).code ?? '');

/** npm's own messages hold the registry's address, so none of them is passed on. */
export function describeFailure(name: string, range: string | undefined, error: unknown): string {
  const { code = 'no answer', pkgid = name, message, wanted } = error as NpmError;
  const missing = pkgid.replace(/(?<=.)@.*/, '');
  if (code === 'E404' && missing !== name)
    return `"${name}" needs the package "${missing}", which the npm registry does not have. Use another version of "${name}", or another package.`;
  if (code === 'E404')
    return `The npm registry has no package "${name}". Correct its name here and in package.json, or use another package.`;
  if (code === 'ETARGET' || code === 'ENOVERSIONS') {
    const what = /^No matching version found for (\S+?)@/.exec(message)?.[1] ?? name;
    const cause = `The npm registry has no version of "${what}" that matches "${wanted ?? range}"`;
    return what === name
      ? `${cause}. Give it a range that exists in package.json, or "latest".`
      : `${cause}, which "${name}" needs. Change its range in package.json, or use another version of "${name}".`;
  }
  if (code === 'E401' || code === 'E403')
    return `The npm registry refuses access to "${missing}". Use a public package, or ask the operator about SETHERION_NPM_CREDENTIALS.`;
  if (code === 'NOT_FROM_REGISTRY')
    return `"${name}" cannot be installed. ${message} from git, a file or a URL, and packages come only from the npm registry. Use another version or package.`;
  if (code === 'EINTEGRITY')
    return `A download for "${name}" does not match its recorded checksum, so it was not used. Try again, or use another version.`;
  if (code === 'TOO_MANY')
    return `With "${name}" the app needs over ${message} packages, which is the limit. Use fewer.`;
  if (code === 'TOO_LARGE')
    return `With "${name}" the app's packages take over ${mostMegabytes} MB, which is the limit. Use smaller ones.`;
  if (/^(ENOSPC|EACCES|EROFS|ENOTDIR|EPERM|EEXIST)$/.test(code))
    return `"${name}" could not be written to the server's package cache (${code}). Ask the operator to check the data folder.`;
  return `"${name}" could not be installed, because the npm registry is down or cannot be reached (${code}). Try again later.`;
}
