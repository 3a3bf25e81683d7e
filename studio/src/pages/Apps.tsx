import { AppWindow, Plug } from 'lucide-react';
import { Link, useSearchParams } from 'react-router';
import { Button } from '@/components/ui/button';
import { useRead } from '../api/operations.ts';
import { AppLink } from '../components/AppLink.tsx';
import { Empty, List, Row } from '../components/List.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Status } from '../components/Notice.tsx';
import { Page } from '../components/Page.tsx';
import { Time } from '../components/Time.tsx';

export function Apps() {
  const offset = Number(useSearchParams()[0].get('offset')) || 0;
  return (
    <Page
      title="Your apps"
      description="Ask your assistant for an app, and it shows up here."
      action={
        <Button asChild>
          <Link to="/connect">
            <Plug /> Connect an AI assistant
          </Link>
        </Button>
      }
    >
      <Loaded query={useRead('list_projects', { offset })}>
        {({ projects, total, nextOffset }) =>
          total === 0 ? (
            <Empty icon={AppWindow} title="No apps yet">
              Connect an assistant, then try “Make me a sign-up sheet for our book club.”
            </Empty>
          ) : (
            <>
              <List>
                {projects.map(({ id, name, url, updatedAt, thumbnailUrl }) => (
                  <Row
                    key={id}
                    icon={AppWindow}
                    picture={thumbnailUrl}
                    title={
                      <Link to={`/projects/${id}`} className="rounded-xs underline-offset-4 hover:underline">
                        {name}
                      </Link>
                    }
                    badges={url && <Status tone="success">Live</Status>}
                    details={
                      <>
                        {url ? <AppLink url={url} /> : 'Not published'} · Changed <Time at={updatedAt} />
                      </>
                    }
                  />
                ))}
              </List>
              <div className="flex justify-center gap-6 text-sm empty:hidden">
                {offset > 0 && (
                  <Link to="/" className="link">
                    Newest apps
                  </Link>
                )}
                {nextOffset !== null && (
                  <Link to={`/?offset=${nextOffset}`} className="link">
                    Older apps
                  </Link>
                )}
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
