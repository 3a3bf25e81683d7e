import { Avatar as Primitive } from 'radix-ui';
import { styled } from './styled';

export const Avatar = styled(Primitive.Root, 'relative flex size-10 shrink-0 overflow-hidden rounded-full');
export const AvatarImage = styled(Primitive.Image, 'size-full object-cover');
export const AvatarFallback = styled(
  Primitive.Fallback,
  'grid size-full place-items-center bg-accent text-sm font-medium text-accent-foreground',
);
