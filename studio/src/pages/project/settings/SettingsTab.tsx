import { useMutation, useQueryClient } from '@tanstack/react-query';
import { CloudOff, Download, Trash2 } from 'lucide-react';
import { useNavigate } from 'react-router';
import { Button } from '@/components/ui/button';
import { limits } from '../../../../../src/core/limits.ts';
import { useDownload } from '../../../api/actions.ts';
import { call, useWrite } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { CheckboxField, Form, Submit } from '../../../components/Form.tsx';
import { List, Row } from '../../../components/List.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { Section } from '../../../components/Page.tsx';
import { Panel, type TabProps } from '../tab.tsx';
import { Domain } from './Domain.tsx';
import { General } from './General.tsx';

export function SettingsTab({ project }: TabProps) {
  return (
    <div className="relative h-full overflow-y-auto">
      <div className="mx-auto flex max-w-2xl flex-col gap-8 p-4 sm:py-8">
        <Section title="General">
          <General project={project} />
        </Section>
        <Section title="Custom domain" description="Serve the published app at a name that you own.">
          <Domain project={project} />
        </Section>
        <Section title="Export" description="A zip of every file, .env included: an ordinary Vite project.">
          <Export project={project} />
        </Section>
        <Section title="Take it down">
          <List>
            <Unpublish project={project} />
            <Trash project={project} />
          </List>
        </Section>
      </div>
    </div>
  );
}

function Export({ project }: TabProps) {
  const download = useDownload((withData: boolean) =>
    call('export_project', { project_id: project.id, include_data: withData }),
  );
  return (
    <Panel>
      <Form
        action={download}
        onSubmit={({ data }) => download.mutate(Boolean(data))}
        buttons={
          <Submit action={download} variant="outline" className="self-start">
            <Download /> Download zip
          </Submit>
        }
      >
        <CheckboxField name="data" label="Include data" hint="Records, uploads and users, without passwords." />
        {download.data?.message && <Notice tone="warning">{download.data.message}</Notice>}
      </Form>
    </Panel>
  );
}

function Unpublish({ project }: TabProps) {
  const unpublish = useWrite('unpublish_project');
  return (
    <Row
      icon={CloudOff}
      title="Unpublish"
      details={project.url ? `Version ${project.publishedVersion} is live.` : 'This app is not published.'}
    >
      {project.url && (
        <ActionDialog
          trigger={<Button variant="outline">Unpublish</Button>}
          title="Unpublish this app?"
          description="Its address stops working for everyone until you publish again. Its records and its address are kept."
          confirm="Unpublish"
          destructive
          action={unpublish}
          input={() => ({ project_id: project.id })}
        />
      )}
    </Row>
  );
}

function Trash({ project }: TabProps) {
  const client = useQueryClient();
  const navigate = useNavigate();
  const trash = useMutation({
    mutationFn: (project_id: string) => call('delete_project', { project_id }),
    // Leaves first, since reading the workspace again would show it as missing.
    async onSuccess() {
      await navigate('/');
      await client.invalidateQueries({ queryKey: ['operation'], refetchType: 'none' });
    },
  });
  return (
    <Row icon={Trash2} title="Move to trash" details={`You can restore it for ${limits.trashDays} days.`}>
      <ActionDialog
        trigger={
          <Button variant="outline" className="text-destructive">
            Move to trash
          </Button>
        }
        title={`Move ${project.name} to the trash?`}
        description={`The app and its preview go offline. After ${limits.trashDays} days it is deleted for good, with its records.`}
        confirm="Move to trash"
        destructive
        action={trash}
        input={() => project.id}
      />
    </Row>
  );
}
