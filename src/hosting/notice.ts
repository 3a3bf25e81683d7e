import { escapeHtml } from '../core/text.ts';

/** A small page that says one thing, for people who arrive where there is nothing to show. */
export function noticePage(status: number, title: string, text: string): Response {
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(title)}</title>
<body style="font: 1.05rem/1.6 system-ui, sans-serif; max-width: 32rem; margin: 22vh auto; padding: 0 1.5rem">
<main><h1 style="font-size: 1.5rem">${escapeHtml(title)}</h1><p>${escapeHtml(text)}</p></main>
</html>`;
  return new Response(html, {
    status,
    headers: { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' },
  });
}
