import { Eye, Globe } from 'lucide-react';
import { Link, useParams } from 'react-router';
import { useRead } from '../api/operations.ts';
import { AppLink } from '../components/AppLink.tsx';
import { List, Row } from '../components/List.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Notice, Status } from '../components/Notice.tsx';
import { Page } from '../components/Page.tsx';
import { Time } from '../components/Time.tsx';

export function Project() {
  const query = useRead('get_project', { project_id: useParams().id as string });
  const found = query.data?.project;
  return (
    <Page
      title={found?.name ?? 'App'}
      description={
        found && (
          <>
            Version {found.version} · Changed <Time at={found.updatedAt} />
          </>
        )
      }
      action={
        <Link to="/" className="link text-sm">
          All apps
        </Link>
      }
    >
      <Loaded query={query}>
        {({ project: { previewUrl, url, version, publishedVersion, working }, problems = [] }) => (
          <>
            {!working && (
              <Notice tone="warning">
                Version {version} does not build: ask your assistant to fix it.
                <pre className="mt-2 text-xs whitespace-pre-wrap">
                  {problems.map(({ path, line, message }) => `${path}:${line} ${message}`).join('\n')}
                </pre>
              </Notice>
            )}
            <List>
              <Row
                icon={Eye}
                title="Preview"
                details={
                  <>
                    <AppLink url={previewUrl} />
                    <p className="mt-1">The newest version that builds. Anyone with this address can see it.</p>
                  </>
                }
              />
              <Row
                icon={Globe}
                title="Live app"
                badges={
                  url &&
                  (publishedVersion === version ? (
                    <Status tone="success">Up to date</Status>
                  ) : (
                    <Status tone="warning">Shows version {publishedVersion}</Status>
                  ))
                }
                details={url ? <AppLink url={url} /> : 'Not published. Ask your assistant to publish it.'}
              />
            </List>
          </>
        )}
      </Loaded>
    </Page>
  );
}
