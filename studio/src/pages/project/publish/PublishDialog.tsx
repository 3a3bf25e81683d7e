import { Button } from '@/components/ui/button';
import { type Output, useWrite } from '../../../api/operations.ts';

export function PublishDialog({ project }: { project: Output<'get_project'>['project'] }) {
  const publish = useWrite('publish_project');
  return <Button onClick={() => publish.mutate({ project_id: project.id })}>Publish</Button>;
}
