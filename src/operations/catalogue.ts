import cancelEdit from './catalogue/cancel-edit.ts';
import changeFiles from './catalogue/change-files.ts';
import changeRecords from './catalogue/change-records.ts';
import { disconnectAssistant, listConnections } from './catalogue/connections.ts';
import createProject from './catalogue/create-project.ts';
import { exportCsv, importCsv } from './catalogue/csv.ts';
import deleteProject from './catalogue/delete-project.ts';
import editProject from './catalogue/edit-project.ts';
import editStatus from './catalogue/edit-status.ts';
import exportProject from './catalogue/export-project.ts';
import getDiff from './catalogue/get-diff.ts';
import getGuide from './catalogue/get-guide.ts';
import getPhoneApp from './catalogue/get-phone-app.ts';
import getProject from './catalogue/get-project.ts';
import getUploadLink from './catalogue/get-upload-link.ts';
import { importProject, importVersion, listHashes } from './catalogue/imports.ts';
import inspectApp from './catalogue/inspect-app.ts';
import { createKey, listKeys, renameKey, revokeKey } from './catalogue/keys.ts';
import listActivity from './catalogue/list-activity.ts';
import listCollections from './catalogue/list-collections.ts';
import listEdits from './catalogue/list-edits.ts';
import listFiles from './catalogue/list-files.ts';
import listProjects from './catalogue/list-projects.ts';
import listRecords from './catalogue/list-records.ts';
import listTrash from './catalogue/list-trash.ts';
import listVersions from './catalogue/list-versions.ts';
import { getModel, getModelUsage, removeModel, saveModel, testModel } from './catalogue/model.ts';
import { createPasswordLink, invitePerson, listPeople, setTokenBudget } from './catalogue/people.ts';
import previewAccess from './catalogue/preview-access.ts';
import publishProject from './catalogue/publish-project.ts';
import readFile from './catalogue/read-file.ts';
import restoreProject from './catalogue/restore-project.ts';
import restoreVersion from './catalogue/restore-version.ts';
import searchFiles from './catalogue/search-files.ts';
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
