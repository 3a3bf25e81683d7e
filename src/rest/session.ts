import type { IncomingMessage } from 'node:http';
import { type Context, Hono } from 'hono';
import type { z } from 'zod';
import { isFromOwnOrigin } from '../accounts/cookie.ts';
import { throttleGuess } from '../accounts/guesses.ts';
import { findLink } from '../accounts/links.ts';
import { changePassword, setPasswordByLink, signUp, startSession } from '../accounts/passwords.ts';
import { normalizeEmail } from '../accounts/people.ts';
import { createRateLimit } from '../accounts/rate-limit.ts';
import { findSession, signOut } from '../accounts/sessions.ts';
import { requireSignIn } from '../accounts/sign-in.ts';
import { isPublicAddress } from '../core/addresses.ts';
import { addressOf } from '../core/caller-address.ts';
import { jsonResponse, type NodeEnv, readBody } from '../core/http.ts';
import { parseJson } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import { anyText, fields, parseArguments } from '../operations/arguments.ts';
import type { Services } from '../operations/operation.ts';

const [email, password, token] = [anyText(), anyText(), anyText()];

const ok = (result: object, cookie?: string) =>
  jsonResponse(JSON.stringify({ ok: true, ...result }), 200, cookie ? { 'set-cookie': cookie } : {});

/** How a browser gets and ends its session, relative to `/api/session`. */
export function createSessionRoutes(services: Services, settings: Settings): Hono<NodeEnv> {
  const { addresses, signIn, store } = services;
  const countSignUp = createRateLimit(store.events, settings.rateLimit && limits.signUpsAMinute, 'This address');

  /** A handler for the platform's own pages only: an app must not sign a visitor in to its author's account, either. */
  function form<Shape extends z.ZodRawShape>(
    shape: Shape,
    answer: (values: z.output<z.ZodObject<Shape>>, incoming: IncomingMessage) => Promise<Response>,
  ) {
    const schema = fields(shape);
    return async ({ env: { incoming } }: Context<NodeEnv>) => {
      requireSignIn(addresses);
      if (!isFromOwnOrigin(addresses, incoming)) {
        throw new Refusal('forbidden', `This works from Setherion's own pages only: open ${addresses.url}.`);
      }
      const body = await readBody(incoming, limits.signInRequestBytes);
      return answer(parseArguments(schema, body.length > 0 ? parseJson(body) : {}, shape), incoming);
    };
  }

  return new Hono<NodeEnv>()
    .get('/', async (http) => {
      const session = await findSession(services, http.env.incoming);
      return ok({
        account: session ? { id: session.userId, email: session.email, role: session.role } : null,
        signup: settings.signup,
        unavailable: signIn.unavailable,
        mcpUrl: addresses.mcpUrl,
        publicAddress: isPublicAddress(addresses.url),
      });
    })
    .post(
      '/sign-in',
      form({ email, password }, async (given, incoming) => {
        const credentials = { ...given, email: normalizeEmail(given.email) };
        return ok(
          {},
          await throttleGuess(store, credentials.email, addressOf(incoming, settings), () =>
            startSession(services, credentials),
          ),
        );
      }),
    )
    .post(
      '/sign-out',
      form({}, async (_, incoming) => ok({}, await signOut(services, incoming))),
    )
    .post(
      '/sign-up',
      form({ email, password }, async (given, incoming) => {
        if (settings.signup !== 'open') {
          throw new Refusal('forbidden', 'Sign-up here is by invitation: ask the owner for a link.');
        }
        await countSignUp(addressOf(incoming, settings));
        const credentials = { ...given, email: normalizeEmail(given.email) };
        await signUp(services, credentials);
        return ok({}, await startSession(services, credentials));
      }),
    )
    .post(
      '/password',
      form({ current_password: password, password }, async (given, incoming) => {
        const session = await findSession(services, incoming);
        if (!session) throw new Refusal('unauthorized', 'You are not signed in: sign in, then try again.');
        // Counted by id, apart from sign-in, so that a stranger's guesses at the email do not stand in the way.
        await throttleGuess(store, session.userId, addressOf(incoming, settings), () =>
          changePassword(services, session, given.current_password, given.password),
        );
        return ok({});
      }),
    )
    .post(
      '/link',
      form({ token }, async (given) => {
        const link = await findLink(store.db, given.token);
        return ok({ kind: link.kind, email: link.email });
      }),
    )
    .post(
      '/link/use',
      form({ token, email: email.optional(), password }, async (given) => {
        const credentials = { email: await setPasswordByLink(services, given), password: given.password };
        return ok({}, await startSession(services, credentials));
      }),
    );
}
