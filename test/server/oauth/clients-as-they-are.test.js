import { beforeAll, expect, test } from 'vitest';
import { assistantWith, newAssistant, register } from '../../support/oauth.js';
import { signUpPerson } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
let person;
beforeAll(async () => {
  person = await signUpPerson(server);
});

test.each([
  ['client_secret_basic', 'form'],
  ['client_secret_post', 'header'],
  ['none', 'header'],
])('a client registered for %s may identify itself in the %s', async (method, place) => {
  const { client_id, client_secret = '' } = (await register(server, { token_endpoint_auth_method: method })).json;
  const assistant = assistantWith(server, client_id);
  const { form } = await assistant.approve(person);
  const response = await (place === 'form'
    ? assistant.token({ ...form, client_secret })
    : assistant.token(form, { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` }));
  expect(response.json.access_token).toMatch(/^sto_/);
});

test('an implicit request goes back to the client with its error', async () => {
  const { location } = await (await newAssistant(server)).ask({ response_type: 'token' });
  expect(location.searchParams.get('error')).toBe('unsupported_response_type');
});

test('a code whose person signed out tells the client to start again', async () => {
  const [leaver, assistant] = [await signUpPerson(server), await newAssistant(server)];
  const { form } = await assistant.approve(leaver);
  await leaver.send('POST', '/api/session/sign-out', {});
  expect((await assistant.token(form)).json.error).toBe('invalid_grant');
});

test('refusals name what would work', async () => {
  const said = async (response) => (await response).json.error_description;
  expect(await said(register(server, { token_endpoint_auth_method: 'private_key_jwt' }))).toContain(
    'client_secret_post',
  );
  expect(await said(register(server, { redirect_uris: ['myapp://callback'] }))).toContain('myapp://oauth/callback');
  expect((await register(server, { redirect_uris: ['myapp://oauth/callback'] })).status).toBe(201);
  expect(await said(server.visit('/oauth/token', { method: 'POST', body: '{"grant_type":"x"}' }))).toContain(
    'send a form',
  );
});

test('an email whose domain has accents signs in as it is typed', async () => {
  const { password, send } = await signUpPerson(server, { email: 'ada@xn--mnchen-3ya.example' });
  expect((await send('POST', '/api/session/sign-in', { email: 'Ada@München.example', password })).status).toBe(200);
});
