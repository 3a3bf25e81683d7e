const rewordings: [RegExp, string][] = [
  [/^The edit is done and/, 'The edit'],
  [/^The slug (".*") cannot be part of an address/, '$1 cannot be part of an address'],
  [/^The slug /, 'The address '],
  [/change the slug instead\.$/, 'change its address above instead.'],
  [/list_projects gives the ids of yours\.$/, 'it may be in the trash, or belong to another account.'],
  [/^An edit is running in this project .*/, 'An edit is running in this app: wait for it or stop it, then try again.'],
  [/read what changed with get_diff, .*/, 'see what changed in History, then try again.'],
  [/yourself with change_files/, 'yourself in the Code tab'],
  [/add one, as get_guide's .*/, 'ask for a change that needs data.'],
  [/set force to publish/, 'choose Publish anyway to publish'],
  [/set allow_wider_access if/, 'tick Allow wider access if'],
  [/with update_app_user( only)?\.$/, 'under Users in the Data tab$1.'],
  [/call update_app_user again with reset/, 'reset their password'],
  [/set decimal_mark to point or comma\.$/, 'choose a decimal mark above.'],
  [/set date_order to day-first or month-first\.$/, 'choose a date order above.'],
];

/** The server's advice names operations and their arguments. A person in the studio has tabs, fields and buttons. */
export const inStudiosTerms = (sentence: string) =>
  rewordings.reduce((text, [said, meant]) => text.replace(said, meant), sentence);
