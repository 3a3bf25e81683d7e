import { styled } from './styled';

export const Card = styled('div', 'rounded-xl border bg-card text-card-foreground shadow-xs');
export const CardHeader = styled('div', 'card-header flex flex-col gap-1.5 p-6 has-[>.card-action]:grid');
export const CardTitle = styled('h3', 'text-lg/tight font-semibold tracking-tight');
export const CardDescription = styled('div', 'text-sm text-muted-foreground');
export const CardAction = styled('div', 'card-action col-start-2 row-span-2 row-start-1 justify-self-end');
// Pads its own top unless a header does. `:where` lets any padding class of the caller win.
export const CardContent = styled('div', 'px-6 pb-6 [:where(&:not(.card-header+*))]:pt-6');
export const CardFooter = styled('div', 'flex items-center gap-2 px-6 pb-6');
