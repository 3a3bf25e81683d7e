import { jsonResponse } from '../../core/http.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import type { Store } from '../../store/store.ts';
import { createDirectory } from '../directory.ts';
import type { LabelOfHost } from './hosts.ts';
import { hostnameIn } from './name.ts';

/** Tells a proxy whether to get a certificate for a host. Never for a preview: certificates are logged in public. */
export function createTlsAsk(store: Store, labelOfHost: LabelOfHost) {
  const lookUp = createDirectory(store);
  return async (domain: string | undefined): Promise<Response> => {
    if (!domain) throw new Refusal('invalid_input', 'No host is named: add ?domain= and its name.');
    const label = await labelOfHost(hostnameIn(domain) ?? '');
    const hosted = label ? await lookUp(label) : undefined;
    if (hosted?.stage === 'live') return jsonResponse('{"ok":true}');
    throw new Refusal('not_found', `Nothing is published at ${quote(domain)}: publish its app, and verify its domain.`);
  };
}
