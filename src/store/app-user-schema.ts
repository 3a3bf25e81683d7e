import type { Stage } from '../core/backend.ts';

export interface AppUserTables {
  appUsers: {
    id: string;
    projectId: string;
    stage: Stage;
    email: string;
    role: 'user' | 'admin';
    /** Null while the user waits to open a password link. */
    passwordHash: string | null;
    /** Set while the password is one chosen at sign-up, which proves nothing about the email. */
    signedUpAt: number | null;
    createdAt: number;
  };
  appTokens: { hash: string; userId: string; kind: 'session' | 'reset'; expiresAt: number };
}
