/** Better Auth keeps times as ISO text on SQLite and as timestamps on Postgres. Both compare with ISO text. */
type Time = string | Date;

interface TokenRow {
  /** A hash. */
  token: string;
  /** The `codeHash` of its grant, which every refresh hands on. */
  authorizationCodeId: string;
  sessionId: string | null;
  expiresAt: Time;
}

export interface Grant {
  id: string;
  codeHash: string;
  /** PKCE's, kept to tell a replay of the code from a stranger's guess. */
  codeChallenge: string;
  userId: string;
  clientId: string;
  readOnly: number;
  createdAt: number;
  /** When its code was spent. */
  connectedAt: number | null;
  lastUsedAt: number | null;
}

/** Our grants, and the parts of Better Auth's OAuth tables that our own queries use. */
export interface OAuthTables {
  grants: Grant;
  oauthClient: {
    clientId: string;
    name: string | null;
    tokenEndpointAuthMethod: string | null;
    clientDiscoveryId: string | null;
    createdAt: Time;
  };
  verification: { id: string; expiresAt: Time };
  oauthClientAssertion: { id: string; expiresAt: Time };
  oauthConsent: { clientId: string };
  oauthAccessToken: TokenRow;
  oauthRefreshToken: TokenRow & { revoked: Time | null; rotationReplayResponse: string | null };
}
