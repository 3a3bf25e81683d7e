import { ArrowUpRight } from 'lucide-react';
import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs';
import { useSession } from '../../api/session.ts';
import { CopyLine } from '../../components/CopyLine.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Page, Section } from '../../components/Page.tsx';
import { type Assistant, assistantsFor } from './assistants.ts';

export function Connect() {
  const { mcpUrl, publicAddress } = useSession();
  const assistants = assistantsFor(mcpUrl);
  const reaches = ({ hosted }: Assistant) => publicAddress || !hosted;

  return (
    <Page title="Connect an AI assistant" description="Give it this server’s address, sign in, and ask it for an app.">
      {/* Radix makes ids of the values, so a name with a space would not do. */}
      <Tabs defaultValue={String(assistants.findIndex(reaches))}>
        <TabsList aria-label="Assistant" className="grid grid-cols-2 sm:grid-cols-4 lg:flex">
          {assistants.map(({ name }, index) => (
            <TabsTrigger key={name} value={String(index)} className="min-h-9">
              {name}
            </TabsTrigger>
          ))}
        </TabsList>
        {assistants.map((assistant, index) => (
          <TabsContent key={assistant.name} value={String(index)} className="rounded-xl">
            <Card className="p-4 sm:p-6">
              {reaches(assistant) ? (
                <Steps {...assistant} />
              ) : (
                <Notice tone="warning">
                  {assistant.name} calls from the internet, and cannot reach {new URL(mcpUrl).host}. Use an assistant
                  that runs on your computer, or give this server a public https address and set SETHERION_URL to it.
                </Notice>
              )}
            </Card>
          </TabsContent>
        ))}
        {!publicAddress && (
          <p className="mt-3 text-sm text-muted-foreground">
            This server’s address is private, so Claude and ChatGPT on the web cannot reach it.
          </p>
        )}
      </Tabs>
      <Section
        title="Any other assistant"
        description={
          <>
            Add this as a remote MCP server. If it cannot sign in, give it an{' '}
            <Link to="/account" className="link">
              API key
            </Link>{' '}
            as a bearer token.
          </>
        }
      >
        <CopyLine label="MCP address" text={mcpUrl} />
      </Section>
    </Page>
  );
}

function Steps({ name, steps, link, copy }: Assistant) {
  return (
    <div className="space-y-5">
      {copy && <CopyLine {...copy} />}
      {link && (
        <Button asChild>
          <a href={link}>
            Add to {name} <ArrowUpRight />
          </a>
        </Button>
      )}
      <ol className="space-y-3 text-sm">
        {steps.map((step, index) => (
          <li key={step} className="flex items-baseline gap-3">
            <span
              aria-hidden
              className="grid size-6 shrink-0 place-items-center rounded-full bg-accent text-xs font-semibold text-accent-foreground"
            >
              {index + 1}
            </span>
            {step}
          </li>
        ))}
      </ol>
    </div>
  );
}
