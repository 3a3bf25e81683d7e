import { field, styled } from './styled';

export const Textarea = styled('textarea', `block min-h-24 ${field}`);
