import { Copy, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu';
import { limits } from '../../../../src/core/limits.ts';
import { useWrite } from '../../api/operations.ts';
import { ActionDialog } from '../../components/ActionDialog.tsx';
import { Field } from '../../components/Form.tsx';

type Choice = 'rename' | 'copy' | 'trash';

export function AppMenu({ id, name }: { id: string; name: string }) {
  const [chosen, setChosen] = useState<Choice>();
  const opener = useRef<HTMLButtonElement>(null);
  const from = (choice: Choice) => ({ open: chosen === choice, close: () => setChosen(undefined), opener });
  return (
    <>
      <DropdownMenu modal={false}>
        <DropdownMenuTrigger asChild>
          <Button
            ref={opener}
            variant="ghost"
            size="icon"
            className="relative shrink-0"
            aria-label={`Actions for ${name}`}
          >
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          <DropdownMenuItem onSelect={() => setChosen('rename')}>
            <Pencil /> Rename
          </DropdownMenuItem>
          <DropdownMenuItem onSelect={() => setChosen('copy')}>
            <Copy /> Make a copy
          </DropdownMenuItem>
          <DropdownMenuSeparator />
          <DropdownMenuItem variant="destructive" onSelect={() => setChosen('trash')}>
            <Trash2 /> Move to trash
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenu>
      <ActionDialog
        menu={from('rename')}
        title="Rename this app"
        description="Its address stays the same."
        confirm="Rename"
        action={useWrite('update_project')}
        input={({ name }) => ({ project_id: id, name })}
      >
        <Field label="Name" name="name" defaultValue={name} autoComplete="off" />
      </ActionDialog>
      <ActionDialog
        menu={from('copy')}
        title="Make a copy"
        description="It gets the newest files and the notes, but no data, and is not published."
        confirm="Make copy"
        action={useWrite('create_project')}
        input={({ name = '' }) => ({ from_project_id: id, name })}
      >
        <Field label="Name" name="name" defaultValue={`${name} copy`} autoComplete="off" />
      </ActionDialog>
      <ActionDialog
        menu={from('trash')}
        title="Move this app to the trash?"
        description={`${name} goes offline now. You can restore it for ${limits.trashDays} days.`}
        confirm="Move to trash"
        destructive
        action={useWrite('delete_project')}
        input={() => ({ project_id: id })}
      />
    </>
  );
}
