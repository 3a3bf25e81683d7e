export const megabyte = 1024 * 1024;

export const dayMilliseconds = 86_400_000;

/** Every size that a caller can run into. docs/errors-and-limits.md lists them for users. */
export const limits = {
  requestBytes: 40 * megabyte,
  /** `levels` leaves room for a record's deepest field inside a tool call. */
  json: { levels: 64, levelsInField: 32, listsAndObjects: 1_000_000 },
  fileBytes: 25 * megabyte,
  projectBytes: 250 * megabyte,
  filesInProject: 10_000,
  zipBytes: 300 * megabyte,
  /** These two count what an import leaves out as well. */
  entriesInImport: 200_000,
  zipDirectoryBytes: 40 * megabyte,
  /** Those outside `node_modules` and `.git`. */
  entriesOutsidePackages: 30_000,
  changesInCall: 500,
  pathCharacters: 240,
  nameCharacters: 100,
  knowledgeCharacters: 10_000,
  instructionCharacters: 4_000,
  /** Those that wait for their turn count too. */
  openEditsInAccount: 100,
  /** An account's storage is never full to the byte, since the write that would overfill it is refused. */
  freeBytesForEdit: 64 * 1024,
  picturesInEdit: 4,
  /** As base64, one stays under Anthropic's 5 MB, and all of an edit's under Google's 20 MB for a request. */
  pictureForModel: { bytes: 3 * megabyte, pixels: 8000 },
  elementFieldCharacters: 2_000,
  messageCharacters: 500,
  queryCharacters: 200,
  /** What a page's entries or text may take as JSON, so that the whole result stays under 40,000. */
  pageCharacters: 36_000,
  statusWaitSeconds: 50,
  /** What DNS allows, less the label of the record that proves it. */
  domainCharacters: 242,
  /** How often visits to an unproved domain may have its record looked for. */
  domainCheckSeconds: 30,
  activityDays: 90,
  trashDays: 30,
  /** How long the build output of a version that was never published is kept. */
  previewDays: 7,
  linkSeconds: 3600,
  model: { ids: 10, idCharacters: 200, settingCharacters: 4000 },
  /** A picture that an app's phone icons are made from. */
  icon: { bytes: 5 * megabyte, leastSide: 96, mostSide: 4096, seconds: 15 },
  /** What a first visit saves of a published app. */
  offlineBytes: { code: 25 * megabyte, other: 5 * megabyte },
  signInRequestBytes: 8 * 1024,
  passwordCharacters: { least: 8, most: 128 },
  wrongPasswordsAMinute: { forAccountFromAddress: 5, forAccount: 15, fromAddress: 30 },
  signUpsAMinute: 10,
  accountLinkDays: { setup: 7, invitation: 7, reset: 1 },
  sessionDays: 30,
  /** Generous, because all the users of a hosted assistant come from one address. */
  oauth: { registrationsAMinute: 300, requestBytes: 16 * 1024, addressCharacters: 1000 },
  /** What the settings of these names start as. */
  account: { requestsAMinute: 1200, projects: 10_000, storageBytes: 10_240 * megabyte, streams: 2000 },
  keysInAccount: 100,
  keyDays: 3650,
  /** For each app's backend, in each stage. */
  app: {
    users: 100_000,
    tokensOfUser: 50,
    requestsAMinute: { fromCaller: 1200, inAll: 30_000 },
    writesAMinute: 240,
    jsonRequestBytes: megabyte,
    streams: { ofCaller: 200, inAll: 5000 },
    /** What a live stream's reader may fall behind by. */
    unreadStreamBytes: 4 * megabyte,
    recordBytes: 256 * 1024,
    records: 2_000_000,
    allRecordsBytes: 1024 * megabyte,
    uploadBytes: 25 * megabyte,
    allUploadsBytes: 1024 * megabyte,
    page: { usual: 50, most: 500, bytes: 8 * megabyte },
    query: { sortFields: 4, choices: 200 },
    /** What a query may look through when no index leads it to its records. */
    scan: { records: 100_000, bytes: 64 * megabyte },
    /** What a check's throwaway copy holds. */
    copy: { recordsInCollection: 500, bytes: 8 * megabyte, uploadsBytes: 20 * megabyte },
    csvBytes: 10 * megabyte,
    csvRows: 10_000,
    csvWithBlanks: { rows: 30_000, cells: 1_100_000 },
    definitionBytes: megabyte,
    collections: 100,
    fieldsInCollection: 100,
    optionsInSelect: 500,
    indexesInCollection: 10,
    fieldsInIndex: 4,
    seedRecords: 500,
    /** The copy that one page of a browser check works on, with all that the page adds to it. */
    throwawayBytes: 128 * megabyte,
  },
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / megabyte)} MB`;
}
