import cancelEdit from './catalogue/cancel-edit.ts';
import changeFiles from './catalogue/change-files.ts';
import changeRecords from './catalogue/change-records.ts';
import createKey from './catalogue/create-key.ts';
import createPasswordLink from './catalogue/create-password-link.ts';
import createProject from './catalogue/create-project.ts';
import deleteProject from './catalogue/delete-project.ts';
import disconnectAssistant from './catalogue/disconnect-assistant.ts';
import editProject from './catalogue/edit-project.ts';
import editStatus from './catalogue/edit-status.ts';
import exportCsv from './catalogue/export-csv.ts';
import exportProject from './catalogue/export-project.ts';
import getDiff from './catalogue/get-diff.ts';
import getGuide from './catalogue/get-guide.ts';
import getModel from './catalogue/get-model.ts';
import getModelUsage from './catalogue/get-model-usage.ts';
import getPhoneApp from './catalogue/get-phone-app.ts';
import getProject from './catalogue/get-project.ts';
import getUploadLink from './catalogue/get-upload-link.ts';
import importCsv from './catalogue/import-csv.ts';
import importProject from './catalogue/import-project.ts';
import importVersion from './catalogue/import-version.ts';
import inspectApp from './catalogue/inspect-app.ts';
import invitePerson from './catalogue/invite-person.ts';
import listActivity from './catalogue/list-activity.ts';
import listCollections from './catalogue/list-collections.ts';
import listConnections from './catalogue/list-connections.ts';
import listEdits from './catalogue/list-edits.ts';
import listFiles from './catalogue/list-files.ts';
import listHashes from './catalogue/list-hashes.ts';
import listKeys from './catalogue/list-keys.ts';
import listPeople from './catalogue/list-people.ts';
import listProjects from './catalogue/list-projects.ts';
import listRecords from './catalogue/list-records.ts';
import listTrash from './catalogue/list-trash.ts';
import listVersions from './catalogue/list-versions.ts';
import previewAccess from './catalogue/preview-access.ts';
import publishProject from './catalogue/publish-project.ts';
import readFile from './catalogue/read-file.ts';
import removeModel from './catalogue/remove-model.ts';
import renameKey from './catalogue/rename-key.ts';
import restoreProject from './catalogue/restore-project.ts';
import restoreVersion from './catalogue/restore-version.ts';
import revokeKey from './catalogue/revoke-key.ts';
import saveModel from './catalogue/save-model.ts';
import searchFiles from './catalogue/search-files.ts';
import setTokenBudget from './catalogue/set-token-budget.ts';
import testModel from './catalogue/test-model.ts';
import unpublishProject from './catalogue/unpublish-project.ts';
import updateAppUser from './catalogue/update-app-user.ts';
import updateProject from './catalogue/update-project.ts';
import verifyDomain from './catalogue/verify-domain.ts';

/** Everything that Setherion can be asked to do, in the order in which tools and docs list it. */
export const operations = [
  listProjects,
  getProject,
  createProject,
  updateProject,
  deleteProject,
  listTrash,
  restoreProject,
  editProject,
  editStatus,
  cancelEdit,
  listEdits,
  getGuide,
  listFiles,
  readFile,
  searchFiles,
  changeFiles,
  getUploadLink,
  inspectApp,
  listVersions,
  getDiff,
  restoreVersion,
  previewAccess,
  publishProject,
  unpublishProject,
  getPhoneApp,
  verifyDomain,
  exportProject,
  importProject,
  importVersion,
  listHashes,
  listCollections,
  listRecords,
  changeRecords,
  exportCsv,
  importCsv,
  updateAppUser,
  listActivity,
  listKeys,
  createKey,
  renameKey,
  revokeKey,
  listConnections,
  disconnectAssistant,
  listPeople,
  invitePerson,
  createPasswordLink,
  setTokenBudget,
  getModel,
  getModelUsage,
  testModel,
  saveModel,
  removeModel,
];
