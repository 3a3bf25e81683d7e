import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';
import { styled } from './styled';

const variants = {
  default: 'bg-card text-card-foreground',
  destructive: 'border-destructive/40 bg-destructive/5 text-destructive',
};

type AlertProps = ComponentProps<'div'> & { variant?: keyof typeof variants };

export function Alert({ variant = 'default', className, ...props }: AlertProps) {
  return (
    <div
      role="alert"
      className={cn(
        'relative grid gap-1 rounded-lg border p-4 text-sm has-[>svg]:pl-11 [&>svg]:absolute [&>svg]:top-4.5 [&>svg]:left-4 [&>svg]:size-4',
        variants[variant],
        className,
      )}
      {...props}
    />
  );
}

export const AlertTitle = styled('div', 'font-semibold');
export const AlertDescription = styled('div', 'opacity-90');
