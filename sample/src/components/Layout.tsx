import { Link, NavLink, Outlet } from 'react-router-dom';
import { Button } from '@/components/ui/button';

const pages = [
  { to: '/', name: 'Welcome' },
  { to: '/spin', name: 'Wheel' },
];

export function Layout() {
  return (
    <div className="min-h-dvh overflow-x-clip bg-radial-[circle_at_75%_0%] from-primary/15 to-transparent to-60%">
      <header className="mx-auto flex max-w-5xl items-center justify-between px-5 py-4">
        <Link to="/" className="flex items-center gap-2.5 font-semibold tracking-tight">
          <img src="/icon.svg" alt="" className="size-8" />
          Setherion
        </Link>
        <nav className="flex gap-1">
          {pages.map(({ to, name }) => (
            <Button
              key={to}
              asChild
              variant="ghost"
              size="sm"
              className="aria-[current=page]:bg-primary/10 aria-[current=page]:text-primary"
            >
              <NavLink to={to}>{name}</NavLink>
            </Button>
          ))}
        </nav>
      </header>
      <main className="mx-auto max-w-5xl px-5 pt-8 pb-16 md:pt-14">
        <Outlet />
      </main>
    </div>
  );
}
