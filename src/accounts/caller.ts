/** Whom a request acts for, and with what. */
export interface Caller {
  userId: string;
  credential: 'key' | 'token' | 'session' | 'edit';
  /** The key's or the assistant's, for the account's record. */
  credentialId?: string;
  credentialName?: string;
  /** It may call the reading operations only. */
  readOnly: boolean;
}
