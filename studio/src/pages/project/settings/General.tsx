import { type ChangeEvent, useId } from 'react';
import { Label } from '@/components/ui/label';
import { Textarea } from '@/components/ui/textarea';
import { useWrite } from '../../../api/operations.ts';
import { Field, Form, Submit } from '../../../components/Form.tsx';
import { Panel, type TabProps } from '../tab.tsx';
import { useKeptText } from '../use-kept-text.ts';

type Setting = 'name' | 'slug' | 'knowledge';

export function General({ project }: TabProps) {
  const id = useId();
  const update = useWrite('update_project');
  // Only what was typed is held and sent, so a setting that an assistant changes meanwhile is not put back.
  const [kept, keep] = useKeptText(`settings:${project.id}`, '{}');
  const typed: Partial<Record<Setting, string>> = JSON.parse(kept);
  const bound = (setting: Setting) => ({
    value: typed[setting] ?? project[setting],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      keep(JSON.stringify({ ...typed, [setting]: target.value })),
  });
  const save = () =>
    update.mutate(
      { project_id: project.id, ...typed },
      { onSuccess: () => keep((now) => (now === kept ? '{}' : now)) },
    );
  const appsDomain = new URL(project.previewUrl).host.replace(/^[^.]*/, '');
  return (
    <Panel>
      <Form
        action={update}
        onSubmit={save}
        buttons={
          <div className="flex items-center gap-3">
            <Submit action={update}>Save</Submit>
            <span role="status" className="text-sm text-muted-foreground">
              {Object.keys(typed).length > 0 ? 'Unsaved' : update.isSuccess && 'Saved'}
            </span>
          </div>
        }
      >
        <Field label="Name" autoComplete="off" {...bound('name')} />
        <Field
          label="Address"
          hint={`The part before ${appsDomain}. An old address keeps leading to the app.`}
          autoCapitalize="none"
          autoComplete="off"
          spellCheck={false}
          {...bound('slug')}
        />
        <div className="space-y-1.5">
          <Label htmlFor={id}>Standing notes</Label>
          <Textarea
            id={id}
            aria-describedby={`${id}-hint`}
            className="field-sizing-content max-h-96"
            placeholder="For parents of small children. Warm and brief. Our colour is forest green."
            {...bound('knowledge')}
          />
          <p id={`${id}-hint`} className="text-xs text-muted-foreground">
            The model gets these with every edit.
          </p>
        </div>
      </Form>
    </Panel>
  );
}
