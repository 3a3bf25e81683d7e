import { Check, Heart, Trash2 } from 'lucide-react';
import { deleteRecord, increment, type Stored, updateRecord, useUser } from '@/lib/backend';

export interface Item {
  title: string;
  cheers: number;
  bringerId: string | null;
  bringer: string | null;
}

const pill = 'flex h-10 shrink-0 items-center gap-1.5 rounded-full px-2 sm:px-3 text-sm font-medium';

export function Row({ item, attempt }: { item: Stored<Item>; attempt: (change: Promise<unknown>) => void }) {
  const { user, isAdmin } = useUser();
  const isMine = item.bringerId === user?.id;

  function toggleClaim() {
    if (!user) return;
    const name = user.email.split('@')[0].slice(0, 40);
    const claim = isMine ? { bringerId: null, bringer: null } : { bringerId: user.id, bringer: name };
    // Of two people who claim it at once, only the first succeeds.
    attempt(updateRecord<Item>('items', item.id, claim, { expect: { bringerId: item.bringerId } }));
  }

  return (
    <li className="flex items-center gap-0.5 py-4 sm:gap-1">
      <span
        className={`mr-2 grid size-7 shrink-0 place-items-center rounded-full ${item.bringerId ? 'bg-green-700 text-white' : 'border-2 border-dashed border-input'}`}
      >
        {item.bringerId && <Check size={16} />}
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-semibold">{item.title}</p>
        <p className="text-sm text-muted-foreground">
          {item.bringerId ? `${isMine ? 'You are' : `${item.bringer} is`} bringing it` : 'Up for grabs'}
        </p>
      </div>
      {user && (isAdmin || item.owner === user.id) && (
        <button
          type="button"
          aria-label={`Remove ${item.title}`}
          onClick={() => attempt(deleteRecord('items', item.id))}
          className={`${pill} text-muted-foreground hover:bg-background`}
        >
          <Trash2 size={16} />
        </button>
      )}
      {user && (isMine || !item.bringerId) && (
        <button type="button" onClick={toggleClaim} className={`${pill} bg-primary/10 text-primary`}>
          {isMine ? 'Undo' : 'Bring it'}
        </button>
      )}
      <button
        type="button"
        disabled={!user}
        onClick={() => attempt(updateRecord<Item>('items', item.id, { cheers: increment() }))}
        className={`${pill} text-primary tabular-nums enabled:hover:bg-background`}
      >
        <Heart size={16} fill={item.cheers > 0 ? 'currentColor' : 'none'} />
        <span className="sr-only">Cheers:</span> {item.cheers}
      </button>
    </li>
  );
}
