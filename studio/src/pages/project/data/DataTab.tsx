import { type Output, useRead } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';

export function DataTab({ project }: { project: Output<'get_project'>['project'] }) {
  const query = useRead('list_collections', { project_id: project.id });
  return <Loaded query={query}>{(data) => <p className="p-4 whitespace-pre-wrap">{data.collections.map(({ name }) => name).join('\n')}</p>}</Loaded>;
}
