import { Tabs as Primitive } from 'radix-ui';
import { iconSize, styled, whenDisabled } from './styled';

export const Tabs = Primitive.Root;
export const TabsList = styled(
  Primitive.List,
  'inline-flex max-w-full overflow-x-auto rounded-lg bg-muted p-1 text-muted-foreground',
);
export const TabsTrigger = styled(
  Primitive.Trigger,
  `inline-flex min-h-8 flex-1 items-center justify-center gap-2 rounded-md px-3 text-sm font-medium whitespace-nowrap transition-colors hover:text-foreground focus-visible:outline-offset-0 data-[state=active]:bg-background data-[state=active]:text-foreground data-[state=active]:shadow-sm ${iconSize} ${whenDisabled}`,
);
export const TabsContent = styled(Primitive.Content, 'mt-4');
