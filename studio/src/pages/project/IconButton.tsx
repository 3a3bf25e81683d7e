import { Button, type ButtonProps } from '@/components/ui/button';
import { cn } from '@/lib/utils';

export function IconButton({ label, className, ...props }: ButtonProps & { label: string }) {
  return (
    <Button
      type={props.asChild ? undefined : 'button'}
      variant="ghost"
      size="icon"
      aria-label={label}
      title={label}
      className={cn(
        'size-8 text-muted-foreground aria-pressed:bg-accent aria-pressed:text-accent-foreground',
        className,
      )}
      {...props}
    />
  );
}
