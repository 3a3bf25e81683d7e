import { type Output, useRead } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';

export function HistoryTab({ project }: { project: Output<'get_project'>['project'] }) {
  const query = useRead('list_versions', { project_id: project.id });
  return <Loaded query={query}>{(data) => <p className="p-4 whitespace-pre-wrap">{data.versions.map(({ message }) => message).join('\n')}</p>}</Loaded>;
}
