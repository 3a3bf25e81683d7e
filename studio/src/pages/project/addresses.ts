import { Code, Database, Eye, History, MessageSquare, Settings } from 'lucide-react';

export const tabs = [
  { tab: 'chat', label: 'Chat', Icon: MessageSquare },
  { tab: 'preview', label: 'Preview', Icon: Eye },
  { tab: 'code', label: 'Code', Icon: Code },
  { tab: 'history', label: 'History', Icon: History },
  { tab: 'data', label: 'Data', Icon: Database },
  { tab: 'settings', label: 'Settings', Icon: Settings },
] as const;

export type Tab = (typeof tabs)[number]['tab'];

export const tabAddress = (projectId: string, tab: Tab) => `/projects/${projectId}${tab === 'chat' ? '' : `/${tab}`}`;

export function fileAddress(projectId: string, file: string, line?: number) {
  return `${tabAddress(projectId, 'code')}?${new URLSearchParams({ file, ...(line ? { line: String(line) } : {}) })}`;
}

export const versionAddress = (projectId: string, version?: number) =>
  `${tabAddress(projectId, 'history')}?version=${version}`;
