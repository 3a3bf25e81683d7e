import { useState } from 'react';
import { type Output, useWrite } from '../../api/operations.ts';
import { Field, Form, Submit } from '../../components/Form.tsx';
import { type Provider, providers } from './providers.ts';

const plain = { autoComplete: 'off', autoCapitalize: 'none', spellCheck: false } as const;

function ProviderChoice({ value, onChange }: { value: Provider; onChange(provider: Provider): void }) {
  return (
    <fieldset>
      <legend className="mb-1.5 text-sm font-medium">Provider</legend>
      <div className="grid gap-2 sm:grid-cols-2 lg:grid-cols-4">
        {Object.entries(providers).map(([id, { name, about }]) => (
          <label
            key={id}
            className="flex cursor-pointer items-center gap-3 rounded-lg border px-3 py-2.5 has-checked:border-primary has-checked:bg-accent/50"
          >
            <input
              type="radio"
              name="provider"
              checked={value === id}
              onChange={() => onChange(id as Provider)}
              className="size-4 shrink-0 accent-primary"
            />
            <span className="text-sm font-medium">
              {name} <span className="block text-xs font-normal text-muted-foreground">{about}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function ModelForm({ saved, onSaved }: { saved: Output<'get_model'>; onSaved(): void }) {
  const save = useWrite('save_model');
  const [provider, setProvider] = useState(saved.provider ?? 'anthropic');
  const [url, setUrl] = useState(saved.url ?? '');
  const [key, setKey] = useState('');
  const isOwnServer = provider === 'openai-compatible';
  const keyStays = saved.hasKey && provider === saved.provider && url.trim().replace(/\/+$/, '') === (saved.url ?? '');

  function keyHint() {
    if (keyStays) return 'A key is saved. Leave this empty to keep it.';
    if (saved.hasKey) return 'The saved key is never sent to another provider or address, and saving removes it.';
    return `It is stored encrypted, and never shown again.${isOwnServer ? ' A local server may need none.' : ''}`;
  }

  return (
    <div className="rounded-xl border bg-card p-4 shadow-xs sm:p-6">
      <Form
        action={save}
        onSubmit={({ models = '' }) =>
          save.mutate(
            {
              provider,
              url,
              models: models.split(/[,\s]+/).filter(Boolean),
              key: key.trim() || (keyStays ? undefined : ''),
            },
            {
              onSuccess(result) {
                setKey('');
                setUrl(result.url ?? '');
                onSaved();
              },
            },
          )
        }
        buttons={
          <Submit action={save} className="self-start">
            Save and test
          </Submit>
        }
      >
        <ProviderChoice
          value={provider}
          onChange={(next) => {
            setProvider(next);
            setUrl(next === saved.provider ? (saved.url ?? '') : '');
          }}
        />
        <Field
          {...plain}
          label="Models"
          name="models"
          defaultValue={saved.models.join(', ')}
          placeholder={providers[provider].example}
          hint="One id, or several with commas between: the next is used when one is down."
        />
        <Field
          {...plain}
          label="Key"
          type="password"
          autoComplete="new-password"
          required={!keyStays && !isOwnServer && !url}
          placeholder={keyStays ? '••••••••••••' : undefined}
          value={key}
          onChange={({ target }) => setKey(target.value)}
          hint={keyHint()}
        />
        <Field
          {...plain}
          label="Address"
          inputMode="url"
          required={isOwnServer}
          placeholder={isOwnServer ? 'http://localhost:11434/v1' : undefined}
          value={url}
          onChange={({ target }) => setUrl(target.value)}
          hint={
            isOwnServer
              ? 'The base address of a server with an OpenAI-compatible API.'
              : 'Leave it empty, unless you go through a gateway.'
          }
        />
      </Form>
    </div>
  );
}
