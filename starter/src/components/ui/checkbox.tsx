import { Check, Minus } from 'lucide-react';
import { Checkbox as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { styled, whenDisabled } from './styled';

const Box = styled(
  Primitive.Root,
  `peer inline-grid size-5 shrink-0 place-items-center overflow-hidden rounded-sm border border-input bg-card align-middle aria-invalid:border-destructive data-[state=checked]:border-primary ${whenDisabled}`,
);

export function Checkbox(props: ComponentProps<typeof Box>) {
  const Mark = props.checked === 'indeterminate' ? Minus : Check;
  return (
    <Box {...props}>
      <Primitive.Indicator className="grid size-full place-items-center bg-primary text-primary-foreground">
        <Mark className="size-3.5" strokeWidth={3} />
      </Primitive.Indicator>
    </Box>
  );
}
