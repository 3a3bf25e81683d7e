import { startTransition, useState, useSyncExternalStore } from 'react';
import { useNavigate } from 'react-router';
import type { Output } from '../../api/operations.ts';
import { type Tab, tabAddress } from './addresses.ts';
import { Chat } from './chat/Chat.tsx';
import { CodeTab } from './code/CodeTab.tsx';
import { DataTab } from './data/DataTab.tsx';
import { HistoryTab } from './history/HistoryTab.tsx';
import { Preview } from './preview/Preview.tsx';
import { SettingsTab } from './settings/SettingsTab.tsx';
import { TopBar } from './TopBar.tsx';
import { type PointedElement, useEditing } from './use-editing.ts';
import { useProjectEvents } from './use-project-events.ts';

/** Tailwind's `lg`. Below it the conversation is a tab, and from it a column beside the others. */
const wide = matchMedia('(width >= 64rem)');

function onWidthChange(notify: () => void) {
  wide.addEventListener('change', notify);
  return () => wide.removeEventListener('change', notify);
}

export function Workspace({ project, problems = [], tab }: Output<'get_project'> & { tab: Tab }) {
  const navigate = useNavigate();
  const isWide = useSyncExternalStore(onWidthChange, () => wide.matches);
  const current = isWide && tab === 'chat' ? 'preview' : tab;
  const showChat = () => !isWide && current !== 'chat' && navigate(tabAddress(project.id, 'chat'));
  const editing = useEditing(project.id, showChat);
  const [element, setElement] = useState<PointedElement>();
  useProjectEvents(project.id);

  function pointAt(picked: PointedElement) {
    // The router changes tabs in a transition, and the field can take the focus only once it shows.
    startTransition(() => {
      setElement(picked);
      showChat();
    });
  }

  // The conversation and the preview are hidden and not removed, so that they keep their state behind other tabs.
  return (
    <div className="flex h-dvh flex-col [--chat:23rem] xl:[--chat:26rem]">
      <title>{`${project.name} · Setherion`}</title>
      <TopBar project={project} current={current} isWide={isWide} />
      <main className="flex min-h-0 flex-1">
        <div hidden={!isWide && current !== 'chat'} className="w-full shrink-0 lg:w-(--chat)">
          <Chat {...{ project, problems, editing, element, setElement }} />
        </div>
        <div
          hidden={current === 'chat'}
          className="relative min-w-0 flex-1 overflow-auto bg-card lg:mr-3 lg:mb-3 lg:rounded-xl lg:border lg:shadow-xs"
        >
          <div hidden={current !== 'preview'} className="h-full">
            <Preview project={project} editing={editing} onPick={pointAt} />
          </div>
          {current === 'code' && <CodeTab project={project} />}
          {current === 'history' && <HistoryTab project={project} />}
          {current === 'data' && <DataTab project={project} />}
          {current === 'settings' && <SettingsTab project={project} />}
        </div>
      </main>
    </div>
  );
}
