import { Switch as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { styled, whenDisabled } from './styled';

const Track = styled(
  Primitive.Root,
  `peer inline-flex h-6 w-11 shrink-0 items-center rounded-full bg-input p-0.5 transition-colors data-[state=checked]:bg-primary ${whenDisabled}`,
);

export function Switch(props: ComponentProps<typeof Track>) {
  return (
    <Track {...props}>
      <Primitive.Thumb className="size-5 rounded-full bg-background shadow-sm transition-transform data-[state=checked]:translate-x-5" />
    </Track>
  );
}
