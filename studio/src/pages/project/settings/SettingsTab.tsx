import { type Output, useRead } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';

export function SettingsTab({ project }: { project: Output<'get_project'>['project'] }) {
  const query = useRead('get_project', { project_id: project.id });
  return <Loaded query={query}>{(data) => <p className="p-4 whitespace-pre-wrap">{data.project.knowledge}</p>}</Loaded>;
}
