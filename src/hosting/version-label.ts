import { createHmac } from 'node:crypto';
import { isGenuine } from '../core/genuine.ts';

/** No slug has two hyphens in a row. With the id and the signature, six digits of version fit a label's 63 characters. */
const form = /^ver--(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})\w{20}(\d{1,6})$/;

/** The label of one version's own preview. It is signed, so it gives away no other version's. */
export function versionLabel(secret: string, projectId: string, version: number): string {
  const signature = createHmac('sha256', secret).update(`version:${projectId}:${version}`).digest('hex');
  return `ver--${projectId.replaceAll('-', '')}${signature.slice(0, 20)}${version}`;
}

export function readVersionLabel(secret: string, label: string): { projectId: string; version: number } | undefined {
  const parts = form.exec(label);
  if (!parts) return undefined;
  const [projectId, version] = [parts.slice(1, 6).join('-'), Number(parts[6])];
  return isGenuine(label, versionLabel(secret, projectId, version)) ? { projectId, version } : undefined;
}
