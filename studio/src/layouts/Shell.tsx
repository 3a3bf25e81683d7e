import { LogOut } from 'lucide-react';
import { Link, NavLink, Outlet } from 'react-router';
import { Button } from '@/components/ui/button';
import { useSession, useSessionChange } from '../api/session.ts';
import { Brand } from '../components/Brand.tsx';
import { Failure } from '../components/Notice.tsx';

const places = [
  { to: '/', label: 'Apps' },
  { to: '/connect', label: 'Connect' },
  { to: '/account', label: 'Account' },
  { to: '/model', label: 'Model', ownerOnly: true },
  { to: '/people', label: 'People', ownerOnly: true },
];

/** The bar above every signed-in page. The page chooses its own width. */
export function Shell() {
  const { account } = useSession();
  const signOut = useSessionChange('/sign-out', '/sign-in');
  return (
    <div className="flex min-h-dvh flex-col">
      <header className="flex flex-wrap items-center gap-x-6 border-b bg-card px-4 sm:px-6 md:flex-nowrap">
        <a href="#main" className="link absolute -top-20 z-50 bg-card p-3 focus:top-2">
          Skip to content
        </a>
        <Link to="/" className="my-3 shrink-0 rounded-md">
          <Brand />
        </Link>
        <nav aria-label="Main" className="flex max-md:-mx-2.5 max-md:order-last max-md:w-full md:gap-1 md:self-stretch">
          {places
            .filter(({ ownerOnly }) => !ownerOnly || account?.role === 'owner')
            .map(({ to, label }) => (
              <NavLink
                key={to}
                to={to}
                className="-mb-px flex min-h-11 items-center border-b-2 border-transparent px-2.5 md:px-3 text-sm font-medium text-muted-foreground -outline-offset-4 transition-colors hover:text-foreground aria-[current=page]:border-primary aria-[current=page]:text-foreground"
              >
                {label}
              </NavLink>
            ))}
        </nav>
        <div className="-mr-2 ml-auto flex min-w-0 items-center gap-2">
          <span className="truncate text-sm text-muted-foreground max-md:hidden">{account?.email}</span>
          <Button variant="ghost" size="sm" onClick={() => signOut.mutate({})}>
            <LogOut /> Sign out
          </Button>
        </div>
      </header>
      <main id="main" className="flex-1">
        <Failure error={signOut.error} />
        <Outlet />
      </main>
    </div>
  );
}
