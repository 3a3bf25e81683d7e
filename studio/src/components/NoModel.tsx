import { Cpu, Plug } from 'lucide-react';
import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { useSession } from '../api/session.ts';

/** Stands in for a box that would need a model, and shows both ways on. */
export function NoModel() {
  const isOwner = useSession().account?.role === 'owner';
  return (
    <div className="rounded-2xl border bg-card p-5 text-center shadow-lg shadow-primary/5 sm:p-6">
      <p className="font-medium">No model is set yet</p>
      <p className="mx-auto mt-1 max-w-md text-sm text-balance text-muted-foreground">
        {isOwner ? 'Choose one' : 'Ask the owner to choose one'} to build from a sentence here. Or connect the AI
        assistant you already use: it can build whole apps without one.
      </p>
      <div className="mt-4 flex flex-wrap justify-center gap-2">
        {isOwner && (
          <Button asChild>
            <Link to="/model">
              <Cpu /> Choose a model
            </Link>
          </Button>
        )}
        <Button asChild variant={isOwner ? 'outline' : 'default'}>
          <Link to="/connect">
            <Plug /> Connect an AI assistant
          </Link>
        </Button>
      </div>
    </div>
  );
}
