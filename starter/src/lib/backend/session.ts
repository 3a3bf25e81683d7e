import { type BackendError, bodyOf, isPassing, type Sending, send } from './request';

export interface User {
  id: string;
  email: string;
  role: 'user' | 'admin';
  createdAt: string;
}

interface Session {
  token: string | null;
  user: User | null;
  loading: boolean;
}

const storageKey = 'setherion-token';
const listeners = new Set<() => void>();
let session: Session | undefined;

/** A browser may forbid storage, as in some embedded pages. The session then lasts until the page closes. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function announce(next: Session): void {
  session = next;
  for (const listener of [...listeners]) listener();
}

function keep(token: string | null, user: User | null): void {
  withStorage((storage) => (token ? storage.setItem(storageKey, token) : storage.removeItem(storageKey)));
  announce({ token, user, loading: false });
}

/** Asks whose token it is. Only a refusal signs a person out: a lost connection does not. */
async function identify(token: string): Promise<void> {
  try {
    const { user } = await bodyOf<{ user: User }>(await send('auth/me', token));
    if (session?.token === token) announce({ token, user, loading: false });
  } catch (error) {
    if (session?.token !== token) return;
    if ((error as BackendError).status === 401) keep(null, null);
    else if (isPassing(error as BackendError)) setTimeout(identify, 3000, token);
    else announce({ ...session, loading: false });
  }
}

function storedSession(): Session {
  const token = withStorage((storage) => storage.getItem(storageKey));
  if (token) identify(token);
  return { token, user: null, loading: token !== null };
}

export function getSession(): Session {
  if (session) return session;
  // Signing in or out in one tab does the same in the others.
  addEventListener('storage', ({ key, newValue }) => {
    if ((key === storageKey || key === null) && newValue !== session?.token) announce(storedSession());
  });
  session = storedSession();
  return session;
}

export function onSessionChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Sends a request as whoever is signed in. */
export async function request(path: string, sending?: Sending): Promise<Response> {
  const { token } = getSession();
  try {
    return await send(path, token, sending);
  } catch (error) {
    if (token && (error as BackendError).status === 401) await identify(token);
    throw error;
  }
}

async function enter(way: 'sign-in' | 'sign-up', email: string, password: string): Promise<User> {
  getSession();
  const response = await send(`auth/${way}`, null, { method: 'POST', body: { email, password } });
  const { token, user } = await bodyOf<{ token: string; user: User }>(response);
  keep(token, user);
  return user;
}

export const signIn = (email: string, password: string) => enter('sign-in', email, password);
export const signUp = (email: string, password: string) => enter('sign-up', email, password);

/** Forgets the person at once, even with no connection. */
export async function signOut(): Promise<void> {
  const { token } = getSession();
  keep(null, null);
  if (token) await send('auth/sign-out', token, { method: 'POST' }).catch(() => {});
}

export async function changePassword(currentPassword: string, password: string): Promise<void> {
  const { user } = getSession();
  const response = await request('auth/password', { method: 'POST', body: { currentPassword, password } });
  const { token } = await bodyOf<{ token: string }>(response);
  keep(token, user);
  if (!user) await identify(token);
}
