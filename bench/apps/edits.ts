export const editedPath = 'src/pages/Home.tsx';

export const editKinds = ['text', 'class', 'import'] as const;
export type EditKind = (typeof editKinds)[number];

/** The edited file's new content, and what a preview of it must hold. */
export interface Edit {
  content: string;
  inScripts: RegExp[];
  inStyles: string;
}

// No generated page uses these, so each is new to the app's packages.
const unusedIcons = `Anchor Banana Carrot Dumbbell Feather Gavel Hammer Joystick Lollipop Magnet Palette Rabbit Sailboat
  Telescope Umbrella Vault Wheat Croissant Guitar Snail Squirrel Tractor Turtle Wrench`.split(/\s+/);

export function homePage(heading: string, margin: number, icons: string[]): string {
  return `import { ${['Star', ...icons].join(', ')} } from 'lucide-react';

export default function Home() {
  return (
    <section className="mt-[${margin}px] flex items-center gap-4">
      <h1 className="text-3xl font-bold">${heading}</h1>
      ${['Star', ...icons].map((icon) => `<${icon} className="size-4" />`).join('\n      ')}
    </section>
  );
}
`;
}

/** Edits of one project's home page, none of which repeats. A new class takes the place of the last one. */
export function createEditor(project = 0): (kind: EditKind) => Edit {
  let count = 0;
  let margin = 1000;
  const icons: string[] = [];
  return (kind) => {
    const heading = `Edit ${++count} of project ${project}.`;
    if (kind === 'class') margin = 1000 + project * 1000 + count;
    if (kind === 'import') {
      const icon = unusedIcons[icons.length];
      if (!icon) throw new Error('Every icon has been imported: list more of them.');
      icons.push(icon);
    }
    return {
      content: homePage(heading, margin, icons),
      // An icon's own module holds its name as a string.
      inScripts: [new RegExp(heading), ...icons.slice(-1).map((icon) => new RegExp(`["'\`]${icon}["'\`]`, 'i'))],
      inStyles: `${margin}px`,
    };
  };
}
