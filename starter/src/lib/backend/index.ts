// The client for this app's backend.json. The guide's topic `backend` shows how to use it.
export { useRecord, useRecords, useUser } from './hooks';
export type { Fields, Query, Stored, StoredFile } from './records';
export { createRecord, deleteRecord, getRecord, increment, listRecords, updateRecord } from './records';
export { BackendError } from './request';
export { changePassword, signIn, signOut, signUp, type User } from './session';
