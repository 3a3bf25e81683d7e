import { field, styled } from './styled';

export const Input = styled('input', `block h-10 file:mr-3 file:font-medium file:text-primary ${field}`);
