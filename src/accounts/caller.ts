/** Whom a request acts for, and with what. */
export interface Caller {
  userId: string;
  credential: 'key' | 'token' | 'session' | 'edit';
  /** It may call the reading operations only. */
  readOnly: boolean;
}
