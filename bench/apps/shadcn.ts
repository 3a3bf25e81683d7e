const focusRing = 'focus-visible:outline-none focus-visible:ring-2 focus-visible:ring-primary disabled:opacity-50';
const animated = 'data-[state=open]:animate-in data-[state=open]:fade-in-0 data-[state=closed]:animate-out';

const part = (name: string, element: string, classes: string, children = 'children') => `
export const ${name} = React.forwardRef<HTMLElement, React.ComponentProps<'div'>>(({ className, children, ...props }, ref) => (
  <${element} ref={ref} className={cn('${classes}', className)} {...props}>{${children}}</${element}>
));
`;

const primitive = (name: string) => `import * as Primitive from '@radix-ui/react-${name}';\n`;

const components = {
  button: `import { Slot } from '@radix-ui/react-slot';
import { cva } from 'class-variance-authority';

const variants = cva('inline-flex h-10 items-center rounded-md px-4 text-sm font-medium transition-colors ${focusRing}', {
  variants: { variant: { solid: 'bg-primary text-white hover:bg-primary/90', outline: 'border hover:bg-muted' } },
});

export const Button = React.forwardRef(({ asChild, variant = 'solid', className, ...props }, ref) => {
  const Element = asChild ? Slot : 'button';
  return <Element ref={ref} className={cn(variants({ variant }), className)} {...props} />;
});
`,
  card: [
    part('Card', 'div', 'rounded-lg border bg-background shadow-sm dark:shadow-none'),
    part('CardHeader', 'div', 'flex flex-col space-y-1 p-5'),
    part('CardTitle', 'h3', 'text-xl font-semibold tracking-tight'),
    part('CardContent', 'div', 'px-5 pb-5'),
  ].join(''),
  dialog: [
    primitive('dialog'),
    'export const Dialog = Primitive.Root;\nexport const DialogTrigger = Primitive.Trigger;\n',
    part('DialogContent', 'Primitive.Content', `fixed inset-x-4 top-1/4 z-50 bg-background p-6 shadow-lg ${animated}`),
    part('DialogTitle', 'Primitive.Title', 'text-lg font-semibold'),
  ].join(''),
  switch: [
    primitive('switch'),
    part('Thumb', 'Primitive.Thumb', 'block size-5 rounded-full bg-white data-[state=checked]:translate-x-5'),
    part(
      'Switch',
      'Primitive.Root',
      `w-10 rounded-full bg-muted data-[state=checked]:bg-primary ${focusRing}`,
      '<Thumb />',
    ),
  ].join(''),
  tabs: [
    primitive('tabs'),
    'export const Tabs = Primitive.Root;\n',
    part('TabsList', 'Primitive.List', 'inline-flex rounded-md bg-muted p-1'),
    part('TabsTrigger', 'Primitive.Trigger', `px-3 py-1 text-sm data-[state=active]:bg-background ${focusRing}`),
    part('TabsContent', 'Primitive.Content', `mt-2 ${focusRing}`),
  ].join(''),
};

/** The components that generated pages import, for React 18 and Tailwind 3. */
export const shadcnComponents = Object.fromEntries(
  Object.entries(components).map(([name, code]) => [
    `src/components/ui/${name}.tsx`,
    `import * as React from 'react';\nimport { cn } from '@/lib/utils';\n${code}`,
  ]),
);
