import { Globe } from 'lucide-react';
import { Button } from '@/components/ui/button';
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogHeader,
  DialogTitle,
  DialogTrigger,
} from '@/components/ui/dialog';
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs';
import { useAction } from '../../../api/actions.ts';
import { call, type Input } from '../../../api/operations.ts';
import { Status } from '../../../components/Notice.tsx';
import type { TabProps } from '../tab.tsx';
import { LiveAddress, NativeKit, PhoneSteps } from './Phone.tsx';
import { Release } from './Release.tsx';

export function PublishDialog({ project }: TabProps) {
  const { url, version, publishedVersion } = project;
  // Held here, so that closing the dialog during the check does not lose its outcome.
  const publish = useAction((input: Input<'publish_project'>) => call('publish_project', input));
  const behind = url !== null && publishedVersion !== version;
  const release = <Release project={project} publish={publish} />;
  return (
    <Dialog onOpenChange={(open) => !open && !publish.isPending && publish.reset()}>
      <DialogTrigger asChild>
        <Button size="sm" className="relative" title={behind ? 'The live app is behind' : undefined}>
          <Globe className="max-sm:hidden" /> Publish
          {behind && (
            <span className="absolute -top-1 -right-1 size-3 rounded-full border-2 border-background bg-chart-3" />
          )}
        </Button>
      </DialogTrigger>
      {/* Hung from the top, so that its tabs stay under the pointer as its height changes. */}
      <DialogContent className="top-[5dvh] max-w-xl translate-y-0 grid-cols-1">
        <DialogHeader>
          <div className="flex flex-wrap items-center gap-2">
            <DialogTitle>{url ? 'Your app is live' : 'Publish your app'}</DialogTitle>
            {url && <Status tone={behind ? 'warning' : 'success'}>{behind ? 'Behind' : 'Up to date'}</Status>}
          </div>
          <DialogDescription aria-live="polite">
            {url
              ? `Visitors see version ${publishedVersion}${behind ? `, and the newest is ${version}` : ', the newest'}.`
              : 'Anyone with its address can open it. Later changes stay in the preview until you publish again.'}
          </DialogDescription>
        </DialogHeader>
        {url ? (
          <>
            <LiveAddress project={project} url={url} />
            <Tabs defaultValue="release">
              <TabsList aria-label="Sharing" className="w-full">
                <TabsTrigger value="release">Web</TabsTrigger>
                <TabsTrigger value="phone">Phone</TabsTrigger>
                <TabsTrigger value="native">App stores</TabsTrigger>
              </TabsList>
              <TabsContent value="release">{release}</TabsContent>
              <TabsContent value="phone">
                <PhoneSteps project={project} />
              </TabsContent>
              <TabsContent value="native">
                <NativeKit project={project} />
              </TabsContent>
            </Tabs>
          </>
        ) : (
          release
        )}
      </DialogContent>
    </Dialog>
  );
}
