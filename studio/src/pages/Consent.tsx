import { useMutation, useQuery } from '@tanstack/react-query';
import { Bot, Check, X } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { Button } from '@/components/ui/button';
import { request } from '../api/request.ts';
import { useSession, useSessionChange } from '../api/session.ts';
import { CheckboxField } from '../components/Form.tsx';
import { IconTile } from '../components/List.tsx';
import { Loaded } from '../components/Loaded.tsx';
import { Failure, Notice } from '../components/Notice.tsx';
import { Doorway } from '../layouts/Doorway.tsx';
import { useSignInAddress } from '../layouts/SignedIn.tsx';

interface Asked {
  client: { name: string; documentHost: string | null };
  returnsTo: string;
  asksReadOnly: boolean;
}

const powers = [
  { text: 'See your apps, their code and their history', writes: false },
  { text: 'See their records, uploads and users’ emails', writes: false },
  { text: 'Make, change and delete apps', writes: true },
  { text: 'Change and delete records, and manage users', writes: true },
  { text: 'Publish apps, and take them down', writes: true },
];

/** The part of a return address that says who gets the access. */
function recipientOf(address: string): string {
  const { protocol, hostname, host } = new URL(address);
  if (!/^https?:$/.test(protocol)) return `The program that opens ${protocol} links`;
  return ['localhost', '127.0.0.1', '[::1]'].includes(hostname) ? 'A program on this computer' : host;
}

export function Consent() {
  const address = `/api/consent${useLocation().search}`;
  const asked = useQuery({
    queryKey: ['consent', address],
    queryFn: () => request<Asked>('GET', address),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const { account } = useSession();
  const signOut = useSessionChange('/sign-out', useSignInAddress());

  return (
    <Doorway
      title={asked.error ? 'This assistant cannot connect' : 'Connect this assistant?'}
      footer={
        <>
          Signed in as {account?.email}.{' '}
          <button type="button" className="link" onClick={() => signOut.mutate({})}>
            Switch account
          </button>
        </>
      }
    >
      <Loaded query={asked}>{(data) => <Decision address={address} {...data} />}</Loaded>
      <Failure error={signOut.error} />
    </Doorway>
  );
}

function Decision({ address, client, returnsTo, asksReadOnly }: Asked & { address: string }) {
  const [readOnly, setReadOnly] = useState(asksReadOnly);
  const answer = useMutation({
    mutationFn: (accept: boolean) => request<{ redirectUrl: string }>('POST', address, { accept, read_only: readOnly }),
    onSuccess: ({ redirectUrl }) => location.assign(redirectUrl),
  });
  // A return address such as cursor:// opens a program and leaves this page standing.
  if (answer.isSuccess) {
    return (
      <Notice tone="success">
        {answer.variables ? 'Access is allowed.' : 'Access is denied.'} You can go back to your assistant.
      </Notice>
    );
  }

  return (
    <>
      <div className="divide-y rounded-lg border text-sm wrap-anywhere">
        <div className="flex gap-3 p-4">
          <IconTile icon={Bot} />
          <div className="min-w-0">
            <bdi className="line-clamp-3 text-base font-semibold">{client.name}</bdi>
            {client.documentHost ? (
              <p className="text-muted-foreground">
                Described by <strong className="text-foreground">{client.documentHost}</strong>
              </p>
            ) : (
              <p className="text-warning">This name is self-declared. Go on only if you just started this yourself.</p>
            )}
          </div>
        </div>
        <div className="space-y-0.5 p-4">
          <h2 className="text-muted-foreground">Returns to</h2>
          <p className="font-semibold">{recipientOf(returnsTo)}</p>
          <p className="line-clamp-3 font-mono text-xs text-muted-foreground">{returnsTo}</p>
        </div>
      </div>
      <div className="space-y-2 text-sm">
        <h2 className="font-semibold">What it may do</h2>
        <ul className="space-y-2">
          {powers.map(({ text, writes }) =>
            writes && readOnly ? (
              <li key={text} className="flex items-center gap-3 text-muted-foreground">
                <X className="size-5 shrink-0 p-0.5" /> <span className="sr-only">Not:</span> <s>{text}</s>
              </li>
            ) : (
              <li key={text} className="flex items-center gap-3">
                <Check className="size-5 shrink-0 p-0.5 text-success" /> {text}
              </li>
            ),
          )}
        </ul>
      </div>
      <CheckboxField
        label="Read only"
        hint={asksReadOnly ? 'It asks for no more than this.' : 'It can look, and change nothing.'}
        checked={readOnly}
        disabled={asksReadOnly}
        onCheckedChange={(checked) => setReadOnly(checked === true)}
      />
      <Failure error={answer.error} />
      <div className="grid grid-cols-2 gap-3">
        <Button variant="outline" disabled={answer.isPending} onClick={() => answer.mutate(false)}>
          Deny
        </Button>
        <Button disabled={answer.isPending} onClick={() => answer.mutate(true)}>
          Allow
        </Button>
      </div>
    </>
  );
}
