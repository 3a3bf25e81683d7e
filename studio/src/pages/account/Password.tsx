import { useMutation } from '@tanstack/react-query';
import { Card } from '@/components/ui/card';
import { request } from '../../api/request.ts';
import { Field, Form, NewPasswordField, Submit, type Values } from '../../components/Form.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Section } from '../../components/Page.tsx';

export function Password() {
  const change = useMutation({ mutationFn: (values: Values) => request('POST', '/api/session/password', values) });
  return (
    <Section title="Password">
      <Card className="p-4 sm:p-6">
        <Form
          action={change}
          onSubmit={(values, form) => change.mutate(values, { onSuccess: () => form.reset() })}
          buttons={
            <Submit action={change} className="self-start">
              Change password
            </Submit>
          }
        >
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label="Current password" name="current_password" type="password" autoComplete="current-password" />
            <NewPasswordField label="New password" />
          </div>
          {change.isSuccess && <Notice tone="success">Your password is changed.</Notice>}
        </Form>
      </Card>
    </Section>
  );
}
