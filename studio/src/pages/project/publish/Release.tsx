import type { UseMutationResult } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { DialogClose, DialogFooter } from '@/components/ui/dialog';
import { type Input, type Output, useRead } from '../../../api/operations.ts';
import { ApiError } from '../../../api/request.ts';
import { inStudiosTerms } from '../../../api/wording.ts';
import { CheckboxField, Form, Submit } from '../../../components/Form.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { tabAddress } from '../addresses.ts';
import type { TabProps } from '../tab.tsx';

type Props = TabProps & { publish: UseMutationResult<Output<'publish_project'>, Error, Input<'publish_project'>> };

const consentNeeded = 'Wider access needs your consent: tick the box, or change the rules.';

export function Release({ project, publish }: Props) {
  if (project.working) return <Buildable project={project} publish={publish} />;
  return (
    <Notice tone="warning">
      Version {project.version} does not build, so it cannot be published.{' '}
      <DialogClose asChild>
        <Link to={tabAddress(project.id, 'code')} className="link">
          See the problems
        </Link>
      </DialogClose>
    </Notice>
  );
}

function Buildable({ project, publish }: Props) {
  const query = useRead('preview_access', { project_id: project.id, version: project.version });
  return (
    <div className="space-y-4">
      {!project.url && <FutureAddress project={project} />}
      <Loaded query={query}>
        {/* Consent is to these sentences about this version, and ends when either changes. */}
        {(rules) => (
          <Decision key={[rules.version, ...rules.widenings].join()} project={project} publish={publish} {...rules} />
        )}
      </Loaded>
    </div>
  );
}

function FutureAddress({ project }: TabProps) {
  const host = new URL(project.previewUrl).host.replace(/^[^.]*/, project.slug);
  return (
    <div className="flex items-center justify-between gap-3 rounded-lg border bg-muted px-3 py-2.5 text-sm">
      <span className="font-mono text-[0.8125rem] wrap-anywhere">{host}</span>
      <DialogClose asChild>
        <Link to={tabAddress(project.id, 'settings')} className="link" aria-label="Change the address">
          Change
        </Link>
      </DialogClose>
    </div>
  );
}

function Decision({ project, publish, version, access, widenings }: Props & Output<'preview_access'>) {
  const [consent, setConsent] = useState(false);
  const [askedForConsent, setAskedForConsent] = useState(false);
  const box = useRef<HTMLButtonElement>(null);
  const isLive = project.publishedVersion === version;
  const isAboutThis = publish.variables?.version === version;
  const failedCheck = isAboutThis && publish.error instanceof ApiError && publish.error.code === 'not_working';
  const lacksConsent = widenings.length > 0 && !consent;
  const refusal = askedForConsent && lacksConsent ? consentNeeded : isAboutThis && publish.error?.message;
  const error = refusal ? new Error(refusal) : null;

  function send(force: boolean) {
    if (!lacksConsent) return publish.mutate({ project_id: project.id, version, force, allow_wider_access: consent });
    setAskedForConsent(true);
    box.current?.focus();
    box.current?.scrollIntoView({ block: 'center' });
  }

  return (
    <Form
      action={{ isPending: publish.isPending, error }}
      onSubmit={() => send(false)}
      buttons={
        !isLive && (
          <DialogFooter className="sticky -bottom-6 -mx-6 -mb-6 border-t bg-popover px-6 py-4">
            {failedCheck && (
              <Button type="button" variant="outline" onClick={() => send(true)}>
                Publish anyway
              </Button>
            )}
            <Submit action={publish}>
              {publish.isPending ? 'Checking and publishing' : `Publish version ${version}`}
            </Submit>
          </DialogFooter>
        )
      }
    >
      <div className="space-y-1.5 text-sm">
        <h3 className="font-medium">Who can read and write what{project.url && !isLive && ` in version ${version}`}</h3>
        <Sentences
          className="text-muted-foreground"
          sentences={access.length > 0 ? access : ['Anyone can open its pages. It keeps no records or users.']}
        />
      </div>
      {widenings.length > 0 && (
        <>
          <Notice tone="warning">
            <p className="mb-1 font-medium">This version opens data to more people</p>
            <Sentences sentences={widenings} />
          </Notice>
          <CheckboxField
            ref={box}
            label="Allow wider access"
            hint="It covers the records that exist already."
            checked={consent}
            onCheckedChange={(checked) => setConsent(checked === true)}
          />
        </>
      )}
      {isLive && isAboutThis && publish.data?.checks.browser === 'not-run' && (
        <p className="text-sm text-muted-foreground">It was not checked in a browser, so open it and try it.</p>
      )}
    </Form>
  );
}

function Sentences({ sentences, className = '' }: { sentences: string[]; className?: string }) {
  return (
    <ul className={`list-disc space-y-1 pl-4 wrap-anywhere ${className}`}>
      {sentences.map((sentence) => (
        <li key={sentence}>{inStudiosTerms(sentence)}</li>
      ))}
    </ul>
  );
}
