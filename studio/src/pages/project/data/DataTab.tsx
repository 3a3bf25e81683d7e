import { Database, Table2, UsersRound } from 'lucide-react';
import { useState } from 'react';
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs';
import { useRead } from '../../../api/operations.ts';
import { Empty } from '../../../components/List.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Choice, type TabProps, Toolbar } from '../tab.tsx';
import { Records } from './Records.tsx';
import { Users } from './Users.tsx';
import type { Place } from './values.ts';

const explanations = {
  live: 'What people save in the published app.',
  preview: 'Test data. The published app never sees it.',
};

export function DataTab({ project }: TabProps) {
  const [stage, setStage] = useState<Place['stage']>(project.url ? 'live' : 'preview');
  const [chosen, setChosen] = useState<string>();
  const place = { project_id: project.id, stage };
  const query = useRead('list_collections', place);
  return (
    <Tabs
      value={stage}
      onValueChange={(next) => setStage(next as Place['stage'])}
      className="@container flex h-full min-h-0 flex-col"
    >
      <Toolbar className="gap-x-3">
        <TabsList aria-label="Which data" className="p-0.5">
          <TabsTrigger value="live">Live data</TabsTrigger>
          <TabsTrigger value="preview">Preview data</TabsTrigger>
        </TabsList>
        <p className="text-xs text-muted-foreground">{explanations[stage]}</p>
      </Toolbar>
      <TabsContent
        key={stage}
        value={stage}
        tabIndex={-1}
        className={`mt-0 min-h-0 flex-1 ${query.data?.signUp ? '' : 'p-4'}`}
      >
        <Loaded query={query}>
          {({ collections, users, signUp }) => {
            if (!signUp) {
              return (
                <Empty icon={Database} title={`No ${stage} data`}>
                  {stage === 'live' && project.url
                    ? 'The published version keeps no records or users.'
                    : 'This app keeps no records or users. Ask for something that saves, such as a booking form or sign-in.'}
                </Empty>
              );
            }
            const shown =
              chosen === 'users' ? undefined : (collections.find(({ name }) => name === chosen) ?? collections[0]);
            const choices = [
              ...collections.map(({ name, records }) => ({ name, label: name, count: records, Icon: Table2 })),
              { name: 'users', label: 'Users', count: users, Icon: UsersRound },
            ];
            return (
              <div className="flex h-full flex-col @2xl:flex-row">
                <nav
                  aria-label="Collections"
                  className="flex shrink-0 gap-0.5 overflow-auto border-b p-1.5 @2xl:w-48 @2xl:flex-col @2xl:border-r @2xl:border-b-0"
                >
                  {choices.map(({ name, label, count, Icon }) => (
                    <Choice
                      key={name}
                      type="button"
                      className="w-auto shrink-0"
                      aria-current={name === (shown?.name ?? 'users')}
                      onClick={() => setChosen(name)}
                    >
                      <Icon />
                      <span className="truncate">{label}</span>{' '}
                      <span className="ml-auto text-xs text-muted-foreground tabular-nums">
                        {count.toLocaleString()}
                      </span>
                    </Choice>
                  ))}
                </nav>
                <div className="flex min-h-0 min-w-0 flex-1 flex-col">
                  {shown ? <Records key={shown.name} place={place} collection={shown} /> : <Users place={place} />}
                </div>
              </div>
            );
          }}
        </Loaded>
      </TabsContent>
    </Tabs>
  );
}
