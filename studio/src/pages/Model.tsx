import { Cpu, LoaderCircle } from 'lucide-react';
import { Link } from 'react-router';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { type Output, useRead, useWrite } from '../api/operations.ts';
import { useSession } from '../api/session.ts';
import { ActionDialog } from '../components/ActionDialog.tsx';
import { Empty, List, Row } from '../components/List.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Failure, Notice } from '../components/Notice.tsx';
import { Page } from '../components/Page.tsx';
import { ModelForm } from './model/ModelForm.tsx';
import { providers } from './model/providers.ts';
import { Usage } from './model/Usage.tsx';

export function Model() {
  const query = useRead('get_model', {});
  return (
    <Page title="Model" description="It writes the code when anyone here asks for an app or a change in plain words.">
      {useSession().account?.role === 'owner' ? (
        <>
          <Loaded query={query}>{(model) => <Settings {...model} />}</Loaded>
          <Usage />
        </>
      ) : (
        <Empty icon={Cpu} title="The owner chooses the model">
          Ask them if you need one, or another.
        </Empty>
      )}
    </Page>
  );
}

function Remove() {
  return (
    <ActionDialog
      trigger={
        <Button variant="outline" size="sm">
          Remove
        </Button>
      }
      title="Remove the model?"
      description="Its key is forgotten, and nobody can edit in plain words until you choose another."
      confirm="Remove"
      destructive
      action={useWrite('remove_model')}
      input={() => ({})}
    />
  );
}

function Settings(model: Output<'get_model'>) {
  const { ready, models, provider, url, source, keyLost } = model;
  const test = useWrite('test_model');
  const results = ready ? test.data?.results : undefined;
  const firstWorking = results?.find(({ works }) => works)?.model;
  return (
    <div className="space-y-3">
      {provider && (
        <List>
          <Row
            icon={Cpu}
            title={models.join(', then ')}
            badges={source === 'environment' && <Badge variant="secondary">Set in the environment</Badge>}
            details={[providers[provider].name, url].filter(Boolean).join(' · ')}
          >
            {ready && (
              <Button
                variant="outline"
                size="sm"
                aria-busy={test.isPending}
                onClick={() => test.isPending || test.mutate({})}
              >
                {test.isPending && <LoaderCircle className="motion-safe:animate-spin" />} Test
              </Button>
            )}
            {source === 'saved' && <Remove />}
          </Row>
        </List>
      )}
      {keyLost && (
        <Notice tone="warning">
          This installation’s secret has changed, so the saved key cannot be read: enter it again.
        </Notice>
      )}
      <Failure error={test.error} />
      {results?.map(({ model, works, message }) => (
        <Notice key={model} tone={works ? 'success' : 'failure'}>
          {message}{' '}
          {model === firstWorking && (
            <Link to="/" className="link whitespace-nowrap">
              Build an app
            </Link>
          )}
        </Notice>
      ))}
      {source === 'environment' ? (
        <p className="text-sm text-muted-foreground">
          The environment wins over this page. To choose a model here, remove <code>SETHERION_MODEL</code> and restart
          Setherion.
        </p>
      ) : (
        <ModelForm
          saved={model}
          onSaved={() => {
            scrollTo(0, 0);
            test.mutate({});
          }}
        />
      )}
    </div>
  );
}
