import { Scanner } from '@tailwindcss/oxide';

/** Every word in a file that could be a Tailwind class. A scanner remembers what it saw, so each file gets its own. */
export function scanClasses(content: string, extension: string): string[] {
  return new Scanner({}).scanFiles([{ content, extension }]);
}
