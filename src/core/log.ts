import { destination, pino } from 'pino';

/** Standard output belongs to commands' results. */
export const log = pino({ base: null }, destination({ dest: 2, sync: true }));
