import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Alert } from '@/components/ui/alert';
import { Badge } from '@/components/ui/badge';

const tones = {
  success: { Icon: CircleCheck, className: 'border-success/30 bg-success/5 text-success' },
  warning: { Icon: TriangleAlert, className: 'border-warning/30 bg-warning/5 text-warning' },
  failure: { Icon: CircleAlert, className: 'border-destructive/30 bg-destructive/5 text-destructive' },
};

type Props = { tone: keyof typeof tones; children: ReactNode };

export function Notice({ tone, children }: Props) {
  const { Icon, className } = tones[tone];
  return (
    <Alert role={tone === 'failure' ? 'alert' : 'status'} className={className}>
      <Icon />
      <div className="wrap-anywhere">{children}</div>
    </Alert>
  );
}

export function Failure({ error }: { error: Error | null }) {
  return error && <Notice tone="failure">{error.message}</Notice>;
}

export function Status({ tone, children }: Props) {
  return (
    <Badge variant="outline" className={tones[tone].className}>
      {children}
    </Badge>
  );
}
