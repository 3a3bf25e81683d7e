import { z } from 'zod';
import { guideTopics, readGuide } from '../../edits/guide.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'get_guide',
  title: 'Read the guide to writing apps',
  description:
    'Explains how an app is written here: its layout, packages, components, design and backend (data and sign-in), and what an app cannot do. It is the text that the editing model gets, and the background for change_files.',
  route: 'GET /guide',
  input: {
    topic: z
      .enum(guideTopics)
      .default('overview')
      .describe('A new app needs overview and design, and backend if it has data or sign-in.'),
  },
  output: { topic: z.string(), topics: z.array(z.string()), guide: z.string() },
  run: async ({ topic }) => ({ topic, topics: [...guideTopics], guide: readGuide(topic) }),
});
