import { z } from 'zod';
import { Refusal } from '../../core/refusal.ts';
import { easySteps, nativeSteps, phoneWarning } from '../../hosting/phone/steps.ts';
import { projectId } from '../arguments.ts';
import { viewDomain } from '../domain-view.ts';
import { keyOf, ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'get_phone_app',
  title: 'Put an app on a phone',
  description:
    'Gives the steps that put a published app on an iPhone or Android phone. easy: its address and a QR code, to install from the browser. native: a zip of a Capacitor project for the app stores. Links last an hour.',
  route: 'GET /projects/{project_id}/phone',
  input: {
    project_id: projectId,
    way: z.enum(['easy', 'native']).default('easy'),
  },
  output: {
    steps: z.array(z.string()),
    version: z.int(),
    url: z.string().optional(),
    qrCodeUrl: z.string().optional(),
    downloadUrl: z.string().optional(),
    message: z.string().optional().describe('Present when a phone cannot use the address.'),
  },
  async run({ project_id, way }, context) {
    const { addresses, links } = context;
    const project = await ownProject(context, project_id);
    const { id, slug, publishedVersion: version } = project;
    if (version === null) {
      throw new Refusal('conflict', 'This app is not published, so a phone cannot get it: publish it first.');
    }
    // An installed app keeps its address for good, so it gets the owner's own.
    const domain = viewDomain(addresses, project);
    const url = way === 'easy' && domain?.verified ? domain.url : addresses.appUrl(slug);
    const message = await phoneWarning(addresses, url);
    const shared = { version, ...(message && { message }) };
    if (way === 'easy') {
      return { url, qrCodeUrl: links.sign({ qrCode: url, name: `${slug}.png` }), steps: easySteps(url), ...shared };
    }
    const downloadUrl = links.sign({ project: keyOf(context, id), kitVersion: version, name: `${slug}-native.zip` });
    return { downloadUrl, steps: nativeSteps, ...shared };
  },
});
