import { Link } from 'react-router-dom';
import { Button } from '@/components/ui/button';

export default function NotFound() {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-3 px-6 text-center">
      <p className="text-sm font-semibold text-primary">404</p>
      <h1 className="text-3xl font-semibold tracking-tight">Page not found</h1>
      <p className="text-balance text-muted-foreground">The address may be mistyped, or the page may have moved.</p>
      <Button asChild className="mt-4">
        <Link to="/">Go to the home page</Link>
      </Button>
    </main>
  );
}
