import { Download, ExternalLink } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { Skeleton } from '@/components/ui/skeleton';
import { useDownload } from '../../../api/actions.ts';
import { call, useRead } from '../../../api/operations.ts';
import { CopyLine } from '../../../components/CopyLine.tsx';
import { Submit } from '../../../components/Form.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Failure } from '../../../components/Notice.tsx';
import type { TabProps } from '../tab.tsx';

const usePhoneApp = (project_id: string, way: 'easy' | 'native') => useRead('get_phone_app', { project_id, way });

export function LiveAddress({ project, url: usual }: TabProps & { url: string }) {
  const { data, error } = usePhoneApp(project.id, 'easy');
  const url = data?.url ?? usual;
  return (
    <>
      <div className="flex items-center gap-4 max-sm:flex-col">
        {data ? (
          <img
            src={data.qrCodeUrl}
            alt={`QR code for ${url}`}
            className="size-32 shrink-0 rounded-lg border bg-white"
          />
        ) : (
          !error && <Skeleton className="size-32 shrink-0" />
        )}
        <div className="w-full min-w-0 space-y-2">
          <CopyLine label="address" text={url} />
          <Button asChild variant="outline" size="sm" className="max-sm:w-full">
            <a href={url} target="_blank" rel="noreferrer">
              <ExternalLink /> Open the app
            </a>
          </Button>
        </div>
      </div>
      <Failure error={error} />
      {data?.message && <p className="text-xs/5 text-warning wrap-anywhere">{data.message}</p>}
    </>
  );
}

export function PhoneSteps({ project }: TabProps) {
  return <Loaded query={usePhoneApp(project.id, 'easy')}>{({ steps }) => <Steps steps={steps} />}</Loaded>;
}

export function NativeKit({ project }: TabProps) {
  const download = useDownload(() => call('get_phone_app', { project_id: project.id, way: 'native' }));
  return (
    <div className="space-y-4">
      <div className="flex flex-wrap items-center gap-3">
        <p className="grow basis-56 text-sm text-muted-foreground">
          A Capacitor project with version {project.publishedVersion} inside, to build for Google Play and the App
          Store.
        </p>
        <Submit action={download} variant="outline" onClick={() => download.mutate(undefined)}>
          <Download /> Download the kit
        </Submit>
      </div>
      <Failure error={download.error} />
      <Loaded query={usePhoneApp(project.id, 'native')}>{({ steps }) => <Steps steps={steps} />}</Loaded>
    </div>
  );
}

/** Steps mark commands with backticks. */
function Steps({ steps }: { steps: string[] }) {
  return (
    <ol className="list-decimal space-y-2 pl-5 text-sm wrap-anywhere marker:text-muted-foreground">
      {steps.map((step) => (
        <li key={step}>
          {[...step.matchAll(/`([^`]+)`|[^`]+/g)].map(({ 0: text, 1: command, index }) =>
            command ? (
              <code key={index} className="rounded-sm bg-muted px-1 py-0.5 text-xs">
                {command}
              </code>
            ) : (
              text
            ),
          )}
        </li>
      ))}
    </ol>
  );
}
