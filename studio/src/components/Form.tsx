import { LoaderCircle } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { Button, type ButtonProps } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import { Label } from '@/components/ui/label';
import { limits } from '../../../src/core/limits.ts';
import { Failure } from './Notice.tsx';

export type Values = Record<string, string>;

export interface Action {
  isPending: boolean;
  error: Error | null;
}

type FormProps = {
  action: Action;
  onSubmit(values: Values, form: HTMLFormElement): void;
  children?: ReactNode;
  buttons: ReactNode;
};

/** The server judges the values. When it refuses, its sentence shows and what was typed stays. */
export function Form({ action, onSubmit, children, buttons }: FormProps) {
  return (
    <form
      className="flex min-w-0 flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (!action.isPending) onSubmit(Object.fromEntries(new FormData(form)) as Values, form);
      }}
    >
      {children}
      <Failure error={action.error} />
      {buttons}
    </form>
  );
}

/** It is never disabled, since that would drop the keyboard's focus. */
export function Submit({ action, children, ...props }: ButtonProps & { action: Action }) {
  return (
    <Button type="submit" aria-busy={action.isPending} {...props}>
      {action.isPending && <LoaderCircle className="motion-safe:animate-spin" />}
      {children}
    </Button>
  );
}

type Labelled = { label: string; hint?: string };

export function Field({ label, hint, ...input }: Labelled & ComponentProps<'input'>) {
  const id = useId();
  return (
    <div className="space-y-1.5">
      <Label htmlFor={id}>{label}</Label>
      <Input id={id} required aria-describedby={hint && `${id}-hint`} {...input} />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted-foreground">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Not `type="email"`, which refuses accents and rewrites international domains. */
export function EmailField(props: Partial<ComponentProps<typeof Field>>) {
  const typing = { inputMode: 'email', autoCapitalize: 'none', spellCheck: false } as const;
  return <Field label="Email" name="email" autoComplete="username" {...typing} {...props} />;
}

export function NewPasswordField({ label = 'Password' }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      hint={`At least ${limits.passwordCharacters.least} characters.`}
    />
  );
}

export function CheckboxField({ label, hint, ...checkbox }: Labelled & ComponentProps<typeof Checkbox>) {
  const id = useId();
  return (
    <div className="flex gap-3">
      <Checkbox id={id} aria-describedby={`${id}-hint`} {...checkbox} />
      <div>
        <Label htmlFor={id}>{label}</Label>
        <p id={`${id}-hint`} className="text-sm text-muted-foreground">
          {hint}
        </p>
      </div>
    </div>
  );
}
