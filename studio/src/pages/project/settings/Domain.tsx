import { Button } from '@/components/ui/button';
import { useWrite } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { CopyLine } from '../../../components/CopyLine.tsx';
import { Field, Form, Submit } from '../../../components/Form.tsx';
import { Failure, Notice, Status } from '../../../components/Notice.tsx';
import { Panel, type TabProps } from '../tab.tsx';

export function Domain({ project }: TabProps) {
  const update = useWrite('update_project');
  const remove = useWrite('update_project');
  const verify = useWrite('verify_domain');
  const { id: project_id, domain } = project;
  const note = verify.data?.message ?? (!domain?.verified && update.data?.message);
  if (!domain) {
    return (
      <Panel>
        <Form
          action={update}
          onSubmit={(values) => update.mutate({ project_id, domain: values.domain }, { onSuccess: verify.reset })}
          buttons={
            <Submit action={update} variant="outline" className="self-start">
              Add domain
            </Submit>
          }
        >
          <Field
            label="Domain"
            name="domain"
            placeholder="www.example.com"
            inputMode="url"
            autoCapitalize="none"
            spellCheck={false}
          />
        </Form>
      </Panel>
    );
  }
  return (
    <Panel className="space-y-4">
      <div className="flex flex-wrap items-center gap-2">
        <span className="font-medium wrap-anywhere">{domain.name}</span>
        {domain.verified ? <Status tone="success">Verified</Status> : <Status tone="warning">Waiting for DNS</Status>}
      </div>
      <p className="text-sm text-muted-foreground">
        {domain.verified ? 'Keep these records' : 'Add these records'} where the domain's DNS is managed.
        {!project.url && ' It shows the app once that is published.'}
      </p>
      {domain.records.map(({ type, name, value }) => (
        <dl
          key={type + name + value}
          className="grid grid-cols-[3rem_minmax(0,1fr)] items-center gap-2 border-t pt-4 text-sm [&>dt]:text-muted-foreground"
        >
          <dt>Type</dt>
          <dd className="font-mono font-medium">{type}</dd>
          <dt>Name</dt>
          <dd>
            <CopyLine label={`${type} name`} text={name} />
          </dd>
          <dt>Value</dt>
          <dd>
            <CopyLine label={`${type} value`} text={value} />
          </dd>
        </dl>
      ))}
      <Failure error={verify.error} />
      {note && <Notice tone={domain.verified ? 'success' : 'warning'}>{note}</Notice>}
      <div className="flex flex-wrap gap-2">
        {!domain.verified && (
          <Submit action={verify} onClick={() => verify.mutate({ project_id })}>
            Verify
          </Submit>
        )}
        <ActionDialog
          trigger={<Button variant="outline">Remove domain</Button>}
          title={`Remove ${domain.name}?`}
          description="The app is no longer served there, and phones that installed it from there lose it. Its usual address stays."
          confirm="Remove"
          destructive
          action={remove}
          input={() => ({ project_id, domain: '' })}
        />
      </div>
    </Panel>
  );
}
