import { useMutation } from '@tanstack/react-query';
import { FileArchive, LoaderCircle, Upload } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { Button } from '@/components/ui/button';
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogHeader,
  DialogTitle,
} from '@/components/ui/dialog';
import { call } from '../../api/operations.ts';
import { ApiError } from '../../api/request.ts';
import { Failure } from '../../components/Notice.tsx';

/** Whether files are being dragged over the window. */
function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        setDragging(type === 'dragover' || (type === 'dragleave' && event.relatedTarget !== null));
        if (type === 'drop') onDrop([...event.dataTransfer.files]);
      };
      addEventListener(type, listener, { signal: stop.signal });
    }
    return () => stop.abort();
  }, [onDrop]);
  return dragging;
}

async function importZip([file, ...others]: File[]) {
  if (!file || others.length > 0 || !/\.zip$/i.test(file.name)) {
    throw new ApiError('invalid_input', "That is not one zip file: zip the app's folder, and import that.");
  }
  const name = [...file.name.slice(0, -4).trim()].slice(0, 60).join('') || undefined;
  return call('import_project', { name }, new Blob([file], { type: 'application/zip' }));
}

/** A button, and the whole window as a place to drop a zip. */
export function ZipImport() {
  const navigate = useNavigate();
  const picker = useRef<HTMLInputElement>(null);
  const upload = useMutation({ mutationFn: importZip });
  const open = (projectId: string) => navigate(`/projects/${projectId}`);
  function start(files: File[]) {
    if (!upload.isPending) upload.mutate(files, { onSuccess: ({ projectId, notes }) => notes[0] ?? open(projectId) });
  }
  const dragging = useFileDrop(start);
  const { data, error, isPending } = upload;

  return (
    <>
      <Button variant="outline" onClick={() => picker.current?.click()}>
        <Upload /> Import a zip
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".zip,application/zip"
        hidden
        onChange={({ target }) => {
          if (target.files?.length) start([...target.files]);
          target.value = '';
        }}
      />
      {dragging && (
        <div className="pointer-events-none fixed inset-3 z-50 grid place-content-center justify-items-center gap-3 rounded-2xl border-2 border-dashed border-primary bg-background/90 text-lg font-medium">
          <FileArchive className="size-10 text-primary" /> Drop a zip to import it
        </div>
      )}
      <Dialog open={!upload.isIdle} onOpenChange={upload.reset}>
        <DialogContent className="grid-cols-1">
          <DialogHeader className="wrap-anywhere">
            <DialogTitle>{data ? 'Imported' : error ? 'Nothing was imported' : 'Importing'}</DialogTitle>
            <DialogDescription>{upload.variables?.map(({ name }) => name).join(', ')}</DialogDescription>
          </DialogHeader>
          {isPending && (
            <p role="status" className="flex items-center gap-2 text-sm">
              <LoaderCircle className="size-4 motion-safe:animate-spin" /> Unpacking it, fetching its packages and
              building it…
            </p>
          )}
          <Failure error={error} />
          {data && (
            <>
              <ul className="list-disc space-y-1 pl-5 text-sm wrap-anywhere">
                {data.notes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
              <DialogFooter>
                <Button onClick={() => open(data.projectId)}>Open the app</Button>
              </DialogFooter>
            </>
          )}
        </DialogContent>
      </Dialog>
    </>
  );
}
