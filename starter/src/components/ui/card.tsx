import { styled } from './styled';

export const Card = styled('div', 'rounded-xl border bg-card text-card-foreground shadow-xs');
export const CardHeader = styled('div', 'card-header relative flex flex-col gap-1.5 p-6');
export const CardTitle = styled('h3', 'text-lg/tight font-semibold tracking-tight');
export const CardDescription = styled('div', 'text-sm text-muted-foreground');
export const CardAction = styled('div', 'absolute top-4 right-4');
// Pads its own top unless a header does. `:where` lets any padding class of the caller win.
export const CardContent = styled('div', 'px-6 pb-6 [:where(&:not(.card-header+*))]:pt-6');
export const CardFooter = styled('div', 'flex items-center gap-2 px-6 pb-6');
