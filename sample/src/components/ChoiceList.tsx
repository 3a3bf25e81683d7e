import { Plus, X } from 'lucide-react';
import { type SubmitEvent, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card, CardContent, CardDescription, CardHeader } from '@/components/ui/card';
import { Input } from '@/components/ui/input';

const mostChoices = 10;

interface ChoiceListProps {
  choices: string[];
  disabled: boolean;
  onChange: (choices: string[]) => void;
}

export function ChoiceList({ choices, disabled, onChange }: ChoiceListProps) {
  const [draft, setDraft] = useState('');
  const [problem, setProblem] = useState('');

  function add(event: SubmitEvent) {
    event.preventDefault();
    const choice = draft.trim();
    if (!choice) return setProblem('Type a dish first.');
    if (choices.some((other) => other.toLowerCase() === choice.toLowerCase()))
      return setProblem(`${choice} is on the wheel already.`);
    if (choices.length >= mostChoices) return setProblem(`The wheel holds ${mostChoices} dishes. Remove one first.`);
    onChange([...choices, choice]);
    setDraft('');
    setProblem('');
  }

  return (
    <Card>
      <CardHeader>
        <h2 className="text-lg font-semibold tracking-tight">On the wheel</h2>
        <CardDescription>Add your favourites. This browser remembers them.</CardDescription>
      </CardHeader>
      <CardContent>
        <fieldset disabled={disabled} className="min-w-0 space-y-4">
          <ul className="flex flex-wrap gap-2 empty:hidden">
            {choices.map((choice) => (
              <li key={choice}>
                <Button
                  variant="secondary"
                  size="sm"
                  className="rounded-full"
                  aria-label={`Remove ${choice}`}
                  onClick={() => onChange(choices.filter((other) => other !== choice))}
                >
                  {choice} <X className="size-3.5 text-muted-foreground" />
                </Button>
              </li>
            ))}
          </ul>
          <form onSubmit={add} className="flex gap-2">
            <Input
              aria-label="New dish"
              placeholder="Lasagne"
              maxLength={16}
              value={draft}
              onChange={(event) => setDraft(event.target.value)}
            />
            <Button type="submit" variant="outline">
              <Plus /> Add
            </Button>
          </form>
          {problem && (
            <p role="alert" className="text-sm text-destructive">
              {problem}
            </p>
          )}
        </fieldset>
      </CardContent>
    </Card>
  );
}
