import type { Migration } from './migration.ts';

/** Better Auth's tables for sessions and OAuth, as its pinned version defines them, and ours around them. */
export const signIn: Migration = ({ timestamp, json }) => {
  const user = 'references "user" ("id") on delete cascade';
  const client = 'text not null references "oauthClient" ("clientId") on delete cascade';
  const times = `"createdAt" ${timestamp} not null, "updatedAt" ${timestamp} not null`;
  const token = `
    "id" text primary key, "token" text not null unique, "clientId" ${client},
    "sessionId" text references "session" ("id") on delete set null, "referenceId" text, "authorizationCodeId" text,
    "resources" ${json}, "requestedUserInfoClaims" ${json}, "confirmation" ${json}, "scopes" ${json} not null,
    "expiresAt" ${timestamp} not null, "createdAt" ${timestamp} not null, "revoked" ${timestamp}`;
  const indexed = {
    session: ['userId'],
    account: ['userId'],
    verification: ['identifier'],
    oauthRefreshToken: ['clientId', 'sessionId', 'userId', 'authorizationCodeId'],
    oauthAccessToken: ['clientId', 'sessionId', 'userId', 'authorizationCodeId', 'refreshId'],
    oauthConsent: ['clientId', 'userId'],
  };

  return [
    `create table "session" (
      "id" text primary key, "token" text not null unique, "userId" text not null ${user},
      "ipAddress" text, "userAgent" text, "expiresAt" ${timestamp} not null, ${times}
    )`,
    `create table "account" (
      "id" text primary key, "accountId" text not null, "providerId" text not null, "userId" text not null ${user},
      "accessToken" text, "refreshToken" text, "idToken" text, "scope" text, "password" text,
      "accessTokenExpiresAt" ${timestamp}, "refreshTokenExpiresAt" ${timestamp}, ${times}
    )`,
    `create table "verification" (
      "id" text primary key, "identifier" text not null, "value" text not null,
      "expiresAt" ${timestamp} not null, ${times}
    )`,
    `create table "oauthClient" (
      "id" text primary key, "clientId" text not null unique, "clientSecret" text, "clientDiscoveryId" text,
      "userId" text ${user}, "referenceId" text, "name" text, "uri" text, "icon" text, "tos" text, "policy" text,
      "softwareId" text, "softwareVersion" text, "softwareStatement" text, "subjectType" text,
      "tokenEndpointAuthMethod" text, "applicationType" text, "jwks" text, "jwksUri" text, "backchannelLogoutUri" text,
      "disabled" boolean, "skipConsent" boolean, "enableEndSession" boolean, "requirePKCE" boolean,
      "backchannelLogoutSessionRequired" boolean, "dpopBoundAccessTokens" boolean,
      "redirectUris" ${json} not null, "postLogoutRedirectUris" ${json}, "contacts" ${json}, "metadata" ${json},
      "scopes" ${json}, "clientCredentialsScopes" ${json}, "grantTypes" ${json}, "responseTypes" ${json},
      "createdAt" ${timestamp}, "updatedAt" ${timestamp}
    )`,
    `create table "oauthResource" (
      "id" text primary key, "identifier" text not null unique, "name" text not null,
      "accessTokenTtl" integer, "refreshTokenTtl" integer, "policyVersion" integer,
      "signingAlgorithm" text, "signingKeyId" text, "dpopBoundAccessTokensRequired" boolean, "disabled" boolean,
      "allowedScopes" ${json}, "customClaims" ${json}, "metadata" ${json},
      "createdAt" ${timestamp}, "updatedAt" ${timestamp}
    )`,
    `create table "oauthClientResource" (
      "id" text primary key, "clientId" ${client},
      "resourceId" text not null references "oauthResource" ("identifier") on delete cascade,
      "metadata" ${json}, "createdAt" ${timestamp}, unique ("clientId", "resourceId")
    )`,
    `create table "oauthRefreshToken" (
      ${token}, "userId" text not null ${user}, "authTime" ${timestamp},
      "rotatedAt" ${timestamp}, "rotationReplayResponse" text, "rotationReplayExpiresAt" ${timestamp}
    )`,
    `create table "oauthAccessToken" (
      ${token}, "userId" text ${user}, "refreshId" text references "oauthRefreshToken" ("id") on delete cascade
    )`,
    `create table "oauthConsent" (
      "id" text primary key, "clientId" ${client}, "userId" text ${user}, "referenceId" text,
      "resources" ${json}, "requestedUserInfoClaims" ${json}, "scopes" ${json} not null, ${times}
    )`,
    `create table "oauthClientAssertion" ("id" text primary key, "expiresAt" ${timestamp} not null)`,
    ...Object.entries(indexed).flatMap(([table, columns]) =>
      columns.map((column) => `create index "${table}_${column}" on "${table}" ("${column}")`),
    ),

    `alter table "apiKeys" add column "readOnly" integer not null default 0`,
    `alter table "apiKeys" add column "expiresAt" bigint`,
    `alter table "apiKeys" add column "lastUsedAt" bigint`,
    `create table "accountLinks" (
      "hash" text primary key, "kind" text not null, "userId" text ${user}, "email" text, "expiresAt" bigint not null
    )`,
  ];
};
