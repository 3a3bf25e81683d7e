import { useMutation } from '@tanstack/react-query';
import { ArrowUp } from 'lucide-react';
import { useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { Button } from '@/components/ui/button';
import { call } from '../../api/operations.ts';
import { ApiError } from '../../api/request.ts';
import { Submit } from '../../components/Form.tsx';
import { Failure } from '../../components/Notice.tsx';
import { sendOnEnter } from '../../components/send-on-enter.ts';
import { nameFrom } from './name-from.ts';

const ideas = {
  'Sign-up sheet': 'A sign-up sheet for our book club, where members say which evenings they can come',
  'Café site': 'A café site with a menu, opening hours and a form to book a table',
  'Habit tracker': 'A habit tracker with sign-in, streaks and a calendar of the month',
};

/** Makes an app from one sentence, and opens it while the model works. */
export function Composer() {
  const navigate = useNavigate();
  const [sentence, setSentence] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  // If the edit is refused, the next try uses the app that was made for it.
  const made = useRef<string>(undefined);
  const start = useMutation({
    async mutationFn(prompt: string) {
      made.current ??= (await call('create_project', { name: nameFrom(prompt) })).project.id;
      return call('edit_project', { project_id: made.current, prompt, wait: 0 });
    },
    onError(error) {
      if (error instanceof ApiError && error.code === 'not_found') made.current = undefined;
    },
  });

  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (!sentence.trim()) return box.current?.focus();
        if (!start.isPending) start.mutate(sentence, { onSuccess: () => navigate(`/projects/${made.current}`) });
      }}
    >
      <div className="rounded-2xl border border-input bg-card shadow-lg shadow-primary/5 outline-ring has-[textarea:focus-visible]:outline-2">
        <textarea
          ref={box}
          aria-label="Describe your app"
          placeholder="Describe your app in a sentence…"
          dir="auto"
          value={sentence}
          onChange={(event) => setSentence(event.target.value)}
          onKeyDown={sendOnEnter}
          className="block field-sizing-content max-h-72 min-h-20 w-full resize-none bg-transparent px-4 pt-4 outline-none placeholder:text-muted-foreground"
        />
        <div className="flex justify-end p-3">
          <Submit action={start} size="sm">
            {!start.isPending && <ArrowUp />} Build it
          </Submit>
        </div>
      </div>
      <Failure error={start.error} />
      <div className="flex flex-wrap justify-center gap-2">
        {Object.entries(ideas).map(([label, idea]) => (
          <Button
            key={label}
            type="button"
            variant="outline"
            size="sm"
            className="rounded-full font-normal"
            onClick={() => {
              setSentence(idea);
              box.current?.focus();
            }}
          >
            {label}
          </Button>
        ))}
      </div>
    </form>
  );
}
