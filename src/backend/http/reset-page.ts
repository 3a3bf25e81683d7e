import { createHash } from 'node:crypto';
import { tokenKey } from '../../core/backend.ts';
import { limits } from '../../core/limits.ts';

const script = `
const form = document.querySelector('form');
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const button = form.querySelector('button');
  button.disabled = true;
  const body = JSON.stringify({ token: location.hash.slice(1), password: form.password.value });
  const answer = await fetch(location.pathname, { method: 'POST', body })
    .then((response) => response.json())
    .catch(() => ({ error: 'The app cannot be reached: check your connection, then try again.' }));
  button.disabled = false;
  document.querySelector('[role=alert]').textContent = answer.error ?? '';
  if (!answer.ok) return;
  localStorage.setItem('${tokenKey}', answer.token);
  location.replace('/');
});`;

const { least } = limits.passwordCharacters;

const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Choose a password</title>
<style>
body { font: 1.05rem/1.6 system-ui, sans-serif; max-width: 22rem; margin: 20vh auto; padding: 0 1.5rem }
input, button { font: inherit; box-sizing: border-box; width: 100%; margin: 0.25rem 0 0.75rem; padding: 0.5rem }
</style>
<main>
<h1 style="font-size: 1.5rem">Choose a password</h1>
<form method="post">
<label>Password, of ${least} characters or more
<input name="password" type="password" autocomplete="new-password" minlength="${least}" required autofocus></label>
<button>Save and sign in</button>
<p role="alert"></p>
</form>
</main>
<script>${script}</script>
</html>`;

const scriptHash = createHash('sha256').update(script).digest('base64');

const headers = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'x-robots-tag': 'noindex',
  'content-security-policy': `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; connect-src 'self'; form-action 'none'; frame-ancestors 'none'`,
};

/** Where a password link leads. It signs the person in to the app, as the app's own client would. */
export const resetPage = () => new Response(html, { headers });
