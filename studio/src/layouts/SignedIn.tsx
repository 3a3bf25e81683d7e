import { Navigate, Outlet, useLocation } from 'react-router';
import { useSession } from '../api/session.ts';

export function useSignInAddress() {
  const { pathname, search } = useLocation();
  return pathname + search === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: pathname + search })}`;
}

export function SignedIn() {
  const signIn = useSignInAddress();
  return useSession().account ? <Outlet /> : <Navigate to={signIn} replace />;
}
