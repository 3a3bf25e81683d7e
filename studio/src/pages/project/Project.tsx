import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { Link, Navigate, useParams } from 'react-router';
import { lateCode } from '../../api/late-code.ts';
import { useRead } from '../../api/operations.ts';
import { ApiError } from '../../api/request.ts';
import { Loaded } from '../../components/Loaded.tsx';
import { Failure } from '../../components/Notice.tsx';
import { Doorway } from '../../layouts/Doorway.tsx';
import { tabAddress, tabs } from './addresses.ts';

const workspaceCode = lateCode('workspace', () => import('./Workspace.tsx'));

export function Project() {
  const { id = '', tab: asked = 'chat' } = useParams();
  const query = useRead('get_project', { project_id: id });
  const code = useQuery(workspaceCode);
  const tab = tabs.find(({ tab }) => tab === asked)?.tab;
  if (!tab) return <Navigate to={tabAddress(encodeURIComponent(id), 'chat')} replace />;

  const isGone = query.error instanceof ApiError && query.error.code === 'not_found';
  if (code.data && query.data && !isGone) return <code.data.Workspace key={id} {...query.data} tab={tab} />;
  const awaited: UseQueryResult = code.data ? query : code;
  const loading = <Loaded query={awaited}>{() => <Failure error={awaited.error} />}</Loaded>;
  if (!awaited.error) return <main className="mx-auto max-w-md px-4 pt-[40dvh]">{loading}</main>;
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
