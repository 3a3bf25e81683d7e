import { isatty } from 'node:tty';
import { destination, pino, stdTimeFunctions } from 'pino';
import { readableLine, safeFields } from './log-fields.ts';
import { currentRequest } from './request-context.ts';

/** Standard output belongs to commands' results. */
const standardError = destination({ dest: 2, sync: true });
// A log that cannot be written, as on a full disk, must not end the server.
standardError.on('error', () => {});

export const log = pino(
  {
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    mixin: () => ({ requestId: currentRequest()?.id }),
    formatters: { level: (level) => ({ level }), log: safeFields },
    serializers: { err: (described) => described },
    hooks: isatty(2) ? { streamWrite: readableLine } : {},
  },
  standardError,
);
