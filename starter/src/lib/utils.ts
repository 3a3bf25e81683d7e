import { type ClassValue, clsx } from 'clsx';
import { twMerge } from 'tailwind-merge';

/** Joins class names. Of two Tailwind classes that clash, the later one stays. */
export function cn(...classes: ClassValue[]) {
  return twMerge(clsx(classes));
}
