import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { AppWindow, Plus, Search, SearchX, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { readOptions, useWrite } from '../../api/operations.ts';
import { ActionDialog } from '../../components/ActionDialog.tsx';
import { Field } from '../../components/Form.tsx';
import { Empty } from '../../components/List.tsx';
import { Loaded } from '../../components/Loaded.tsx';
import { AppCard } from './AppCard.tsx';
import { Pager, useOffset } from './Pager.tsx';
import { useLiveApps } from './use-live-apps.ts';
import { ZipImport } from './ZipImport.tsx';

function NewApp() {
  return (
    <ActionDialog
      trigger={
        <Button variant="outline">
          <Plus /> Blank app
        </Button>
      }
      title="Start a blank app"
      description="It has React, TypeScript and Tailwind set up, and a preview at once."
      confirm="Create app"
      action={useWrite('create_project')}
      input={({ name = '' }) => ({ name })}
    >
      <Field label="Name" name="name" autoComplete="off" />
    </ActionDialog>
  );
}

export function AppGrid() {
  const [params, setParams] = useSearchParams();
  const query = params.get('q') ?? '';
  // The address changes a moment after a key is pressed, which is too late for the field.
  const [typed, setTyped] = useState({ query, text: query });
  if (typed.query !== query)
    setTyped({ query, text: document.activeElement?.matches('[type=search]') ? typed.text : query });
  const list = useQuery({
    ...readOptions('list_projects', { query, offset: useOffset() }),
    placeholderData: keepPreviousData,
  });
  useLiveApps();

  return (
    <section aria-labelledby="apps" className="mx-auto flex max-w-6xl flex-col gap-5 px-4 pb-16 sm:px-6">
      <div className="flex flex-wrap items-center gap-2">
        <h2 id="apps" className="text-lg font-semibold tracking-tight">
          Your apps
        </h2>
        <Button asChild variant="ghost" size="sm" className="text-muted-foreground max-md:ml-auto md:mr-auto">
          <Link to="/trash">
            <Trash2 /> Trash
          </Link>
        </Button>
        <div className="relative w-full md:w-56">
          <Search className="pointer-events-none absolute top-3 left-3 size-4 text-muted-foreground" />
          <Input
            type="search"
            aria-label="Search apps"
            placeholder="Search"
            className="pl-9"
            value={typed.text}
            onChange={({ target: { value } }) => {
              setTyped({ query, text: value });
              setParams(value ? { q: value } : {}, { replace: true });
            }}
          />
        </div>
        <ZipImport />
        <NewApp />
      </div>
      <Loaded query={list}>
        {(page) => (
          <>
            {page.total > 0 ? (
              <ul className="grid gap-5 sm:grid-cols-2 lg:grid-cols-3">
                {page.projects.map((project) => (
                  <AppCard key={project.id} {...project} />
                ))}
              </ul>
            ) : query ? (
              <Empty icon={SearchX} title="No app has that name">
                Try fewer words, or look in the trash.
              </Empty>
            ) : (
              <Empty icon={AppWindow} title="No apps yet">
                What you or your assistant make shows up here. You can also drop a zip of an app on this page.
              </Empty>
            )}
            {!list.isPlaceholderData && <Pager {...page} />}
          </>
        )}
      </Loaded>
    </section>
  );
}
