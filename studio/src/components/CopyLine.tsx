import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from '@/components/ui/button';

export function CopyLine({ label, text, autoFocus }: { label: string; text: string; autoFocus?: boolean }) {
  const code = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<'Copied' | 'Selected'>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      // Browsers keep the clipboard from pages on plain http, so the person copies it.
      getSelection()?.selectAllChildren(code.current as HTMLElement);
      setOutcome('Selected');
    }
  }

  return (
    <div className="flex items-start gap-2 rounded-lg border bg-muted p-1.5 pl-3">
      <code ref={code} className="min-w-0 flex-1 py-2 font-mono text-[0.8125rem]/5 whitespace-pre-wrap wrap-anywhere">
        {text}
      </code>
      <Button
        type="button"
        variant="outline"
        size="sm"
        autoFocus={autoFocus}
        onClick={copy}
        onBlur={() => setOutcome(undefined)}
      >
        {outcome ? <Check className="text-success" /> : <Copy />}
        <span aria-live="polite">{outcome ?? 'Copy'}</span> <span className="sr-only">{label}</span>
      </Button>
    </div>
  );
}
