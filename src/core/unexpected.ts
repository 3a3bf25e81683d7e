import { randomBytes } from 'node:crypto';
import { log } from './log.ts';
import { Refusal } from './refusal.ts';
import { currentRequest } from './request-context.ts';

interface Fault {
  /** The system's name for it, or Postgres's SQLSTATE. */
  code?: unknown;
  /** SQLite's result code, whose low byte is the kind. */
  errcode?: number;
  message?: unknown;
}

const sqlite = { busy: 5, full: 13, cannotWrite: 778, cannotGrowSharedMemory: 4874 };
/** To SQLite, a user's quota or a limit on file sizes is no full disk but a failed write. */
const sqliteHasNoRoom = [sqlite.full, sqlite.cannotWrite, sqlite.cannotGrowSharedMemory];

const isDiskFull = ({ code, errcode = 0 }: Fault) =>
  /^(ENOSPC|EDQUOT|EFBIG|53100)$/.test(String(code)) || sqliteHasNoRoom.includes(errcode);

/** Calls to models, registries and DNS word their own failures, so a lost connection that gets here is the database's. */
const lostConnection = /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** Stopping, starting, out of connections, a standby that takes no writes, or it gave up on a transaction. */
const postgresCannotServe = /^(08(?!P01)...|57P0.|57014|53300|25006|25P03|55P03|40001|40P01)$/;
/** The driver gives these no code. */
const driverGaveUp = /^(Connection terminated|timeout (exceeded|expired)|Query read timeout|Client .* not queryable)/;

const isDatabaseAway = ({ code, errcode = 0, message }: Fault) =>
  lostConnection.test(String(code)) ||
  postgresCannotServe.test(String(code)) ||
  driverGaveUp.test(String(message)) ||
  (errcode & 0xff) === sqlite.busy;

const faultsOf = (error: unknown): Fault[] => (error instanceof Error ? [error, Object(error.cause)] : []);

/** Whether the database was away, so that the same work may succeed in a moment. */
export const isOutage = (error: unknown) => faultsOf(error).some(isDatabaseAway);

/** What a caller is told about any error. One that nobody planned for goes to the log, and only its reference leaves. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (faultsOf(error).some(isDiskFull)) {
    log.error({ err: error }, 'the disk is full');
    return new Refusal(
      'disk_full',
      "The server's disk is full, so this was not saved: ask whoever runs Setherion to free some space, then try again.",
    );
  }
  if (isOutage(error)) {
    log.warn({ cause: String(error) }, 'the database is not answering');
    // A connection that breaks during a commit leaves open whether it took place.
    return new Refusal(
      'unavailable',
      "Setherion's database is not answering: try again in a moment, and before you repeat a change, look whether it was saved.",
      { retryAfterSeconds: 2 },
    );
  }
  const reference = currentRequest()?.id ?? randomBytes(4).toString('hex');
  log.error({ err: error, reference }, 'unexpected error');
  return new Refusal(
    'internal',
    `Setherion hit an error of its own: try again, and if it repeats, ask whoever runs it to find ${reference} in its log.`,
  );
}
