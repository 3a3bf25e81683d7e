import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Navigate, Route, Routes } from 'react-router-dom';
import { signOut, useUser } from '@/lib/backend';
import { Admin } from './Admin';
import { Menu } from './Menu';

function App() {
  const { user } = useUser();
  return (
    <BrowserRouter>
      <header className="bg-primary text-primary-foreground">
        <nav className="mx-auto flex max-w-6xl items-center gap-5 px-5 py-4 text-sm">
          <Link to="/" className="mr-auto flex items-center gap-1 font-serif text-xl font-semibold">
            <img src="/icon.svg" alt="" className="size-10" /> Juniper Café
          </Link>
          <Link to="/admin">Staff</Link>
          {user && (
            <button type="button" onClick={signOut} className="cursor-pointer">
              Sign out
            </button>
          )}
        </nav>
      </header>
      <Routes>
        <Route path="/" element={<Menu />} />
        <Route path="/admin" element={<Admin />} />
        <Route path="*" element={<Navigate to="/" replace />} />
      </Routes>
    </BrowserRouter>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
