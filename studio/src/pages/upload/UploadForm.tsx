import { useMutation } from '@tanstack/react-query';
import { ImageUp, LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, buttonVariants } from '@/components/ui/button';
import { cn } from '@/lib/utils';
import { megabytes } from '../../../../src/core/limits.ts';
import type { UploadFacts } from '../../../../src/transfer/picture-upload.ts';
import { ApiError } from '../../api/request.ts';
import { Failure, Notice } from '../../components/Notice.tsx';
import { canConvertTo, convert } from './convert.ts';
import { requestByLink } from './request.ts';

function useObjectUrl(file: File | undefined) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!file) return;
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return url;
}

export function UploadForm({ token, facts }: { token: string; facts: UploadFacts }) {
  const [file, setFile] = useState<File>();
  const [shown, setShown] = useState<HTMLImageElement>();
  const [isOver, setOver] = useState(false);
  const url = useObjectUrl(file);
  const upload = useMutation({
    mutationFn: async (content: Blob | Promise<Blob>) => requestByLink<{ version: number }>(token, await content),
  });

  function choose(chosen: File | undefined) {
    if (!chosen || upload.isPending) return;
    setFile(chosen);
    setShown(undefined);
    upload.mutate(chosen);
  }

  const code = upload.error instanceof ApiError ? upload.error.code : undefined;
  const canConvert = shown && canConvertTo(facts.mediaType) && (code === 'change_refused' || code === 'too_large');
  const mayPass = code === 'edit_running' || code === 'unreachable' || code === 'rate_limited';
  const Icon = upload.isPending ? LoaderCircle : ImageUp;

  return (
    <div className="space-y-4">
      <div
        className={cn(
          'relative flex min-h-52 flex-col items-center justify-center gap-3 rounded-xl border border-dashed border-input p-6 text-center transition-colors hover:bg-accent/50 has-focus-visible:ring-2 has-focus-visible:ring-ring',
          isOver && 'border-primary bg-accent',
        )}
      >
        {url && (
          <img
            key={url}
            src={url}
            alt="What you chose"
            onLoad={({ currentTarget }) => setShown(currentTarget)}
            className={cn('max-h-40 max-w-full rounded-lg bg-muted object-contain', !shown && 'hidden')}
          />
        )}
        {(!shown || upload.isPending) && (
          <Icon className={cn('size-8 text-muted-foreground', upload.isPending && 'animate-spin')} />
        )}
        <div className="space-y-3">
          <label
            htmlFor="picture"
            className={buttonVariants({ variant: file ? 'outline' : 'default' })}
            aria-live="polite"
          >
            {upload.isPending ? 'Uploading…' : file ? 'Choose another picture' : 'Choose a picture'}
          </label>
          <p className="text-sm text-muted-foreground">
            <span className="pointer-coarse:hidden">Or drop it here. </span>
            {facts.kind}, up to {megabytes(facts.mostBytes)}.
          </p>
        </div>
        {/* It covers the box, so that a click, a tap and a drop all reach the browser's own control. */}
        <input
          id="picture"
          type="file"
          accept="image/*"
          className="absolute inset-0 size-full cursor-pointer opacity-0"
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={(event) => {
            event.preventDefault();
            setOver(false);
            choose(event.dataTransfer.files[0]);
          }}
          onChange={({ currentTarget: input }) => {
            choose(input.files?.[0]);
            input.value = '';
          }}
        />
      </div>
      {upload.isIdle && facts.replaces && (
        <p className="text-sm text-muted-foreground">
          It replaces the picture that is there, which stays in the history.
        </p>
      )}
      {upload.data && (
        <Notice tone="success">
          Saved as version {upload.data.version}. Go back to your assistant, and tell it that the picture is there.
        </Notice>
      )}
      <Failure error={upload.error} />
      {canConvert && (
        <Button className="w-full" onClick={() => upload.mutate(convert(shown, facts.mediaType))}>
          Convert it to {facts.kind} and upload
        </Button>
      )}
      {mayPass && (
        <Button
          variant="outline"
          className="w-full"
          onClick={() => upload.variables && upload.mutate(upload.variables)}
        >
          Try again
        </Button>
      )}
    </div>
  );
}
