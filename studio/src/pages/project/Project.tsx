import { Link, Navigate, useParams } from 'react-router';
import { useRead } from '../../api/operations.ts';
import { ApiError } from '../../api/request.ts';
import { Loaded } from '../../components/Loaded.tsx';
import { Failure } from '../../components/Notice.tsx';
import { Doorway } from '../../layouts/Doorway.tsx';
import { tabAddress, tabs } from './TopBar.tsx';
import { Workspace } from './Workspace.tsx';

export function Project() {
  const { id = '', tab: asked = 'chat' } = useParams();
  const query = useRead('get_project', { project_id: id });
  const tab = tabs.find(({ tab }) => tab === asked)?.tab;
  if (!tab) return <Navigate to={tabAddress(encodeURIComponent(id), 'chat')} replace />;

  const isGone = query.error instanceof ApiError && query.error.code === 'not_found';
  if (query.data && !isGone) return <Workspace key={id} {...query.data} tab={tab} />;
  const loading = <Loaded query={query}>{() => <Failure error={query.error} />}</Loaded>;
  if (!query.error) return <main className="mx-auto max-w-md px-4 pt-[40dvh]">{loading}</main>;
  return (
    <Doorway
      title="This app did not open"
      footer={
        <Link to="/" className="link">
          All apps
        </Link>
      }
    >
      {loading}
    </Doorway>
  );
}
