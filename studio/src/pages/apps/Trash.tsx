import { AppWindow, ArchiveRestore, Trash2 } from 'lucide-react';
import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { limits } from '../../../../src/core/limits.ts';
import { useRead, useWrite } from '../../api/operations.ts';
import { Empty, List, Row } from '../../components/List.tsx';
import { Loaded } from '../../components/Loaded.tsx';
import { Failure, Notice } from '../../components/Notice.tsx';
import { Page } from '../../components/Page.tsx';
import { Time } from '../../components/Time.tsx';
import { Pager, useOffset } from './Pager.tsx';
import { useLiveApps } from './use-live-apps.ts';

export function Trash() {
  const restore = useWrite('restore_project');
  const restored = restore.data?.project;
  useLiveApps();
  return (
    <Page
      title="Trash"
      description={`A deleted app stays here for ${limits.trashDays} days, with all its versions.`}
      action={
        <Link to="/" className="link text-sm">
          All apps
        </Link>
      }
    >
      <Failure error={restore.error} />
      {restored && (
        <Notice tone="success">
          <Link to={`/projects/${restored.id}`} className="link">
            {restored.name}
          </Link>{' '}
          is back. It is not published.
        </Notice>
      )}
      <Loaded query={useRead('list_trash', { offset: useOffset() })}>
        {(page) => (
          <>
            {page.total === 0 ? (
              <Empty icon={Trash2} title="The trash is empty">
                Apps that you delete show up here.
              </Empty>
            ) : (
              <List>
                {page.projects.map(({ id, name, deletedAt, keptUntil }) => (
                  <Row
                    key={id}
                    icon={AppWindow}
                    title={name}
                    details={
                      <>
                        Deleted <Time at={deletedAt} /> · Kept until <Time at={keptUntil} />
                      </>
                    }
                  >
                    <Button
                      variant="outline"
                      size="sm"
                      onClick={() => restore.isPending || restore.mutate({ project_id: id })}
                    >
                      <ArchiveRestore /> Restore
                    </Button>
                  </Row>
                ))}
              </List>
            )}
            <Pager {...page} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
