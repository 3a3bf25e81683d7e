import { type Output, useRead } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';

export function CodeTab({ project }: { project: Output<'get_project'>['project'] }) {
  const query = useRead('list_files', { project_id: project.id });
  return <Loaded query={query}>{(data) => <p className="p-4 whitespace-pre-wrap">{data.files.map(({ path }) => path).join('\n')}</p>}</Loaded>;
}
