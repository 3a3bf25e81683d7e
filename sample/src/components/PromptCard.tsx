import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';

export function PromptCard({ icon: Icon, title, prompt }: { icon: LucideIcon; title: string; prompt: string }) {
  const text = useRef<HTMLParagraphElement>(null);
  const [status, setStatus] = useState<'Copy' | 'Copied' | 'Selected'>('Copy');

  async function copy() {
    try {
      await navigator.clipboard.writeText(prompt);
      setStatus('Copied');
    } catch {
      // Browsers withhold the clipboard on plain http, so select the text for copying by hand.
      if (text.current) getSelection()?.selectAllChildren(text.current);
      setStatus('Selected');
    }
  }

  return (
    <Card className="flex flex-col items-start gap-4 p-5">
      <h3 className="flex items-center gap-3 font-semibold">
        <span className="grid size-9 place-items-center rounded-lg bg-accent text-accent-foreground">
          <Icon className="size-4.5" />
        </span>
        {title}
      </h3>
      <p ref={text} className="grow text-muted-foreground">
        {prompt}
      </p>
      <Button variant="outline" size="sm" aria-live="polite" onClick={copy} onBlur={() => setStatus('Copy')}>
        {status === 'Copied' ? <Check /> : <Copy />}
        {status}
      </Button>
    </Card>
  );
}
