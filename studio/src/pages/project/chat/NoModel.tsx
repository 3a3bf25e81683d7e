import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { useSession } from '../../../api/session.ts';

export function NoModel() {
  const isOwner = useSession().account?.role === 'owner';
  return (
    <div className="space-y-1 rounded-2xl border bg-card p-4 text-sm shadow-sm">
      <h2 className="font-semibold">No model is set up</h2>
      <p className="text-muted-foreground">
        Editing by instruction needs one{!isOwner && ', which the owner can add'}. Your own AI assistant can change this
        app without it.
      </p>
      <div className="flex flex-wrap gap-2 pt-2">
        {isOwner && (
          <Button size="sm" asChild>
            <Link to="/model">Set up a model</Link>
          </Button>
        )}
        <Button size="sm" variant="outline" asChild>
          <Link to="/connect">Connect an AI assistant</Link>
        </Button>
      </div>
    </div>
  );
}
