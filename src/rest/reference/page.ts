import { html, raw } from 'hono/html';
import type { ApiDocument } from './document.ts';
import type { Field } from './fields.ts';
import { type Entry, outlineOf } from './outline.ts';
import { styles } from './styles.ts';

/** A longer result starts folded, so that the next operation stays in sight. */
const mostFieldsUnfolded = 6;

const withCode = (text: string) =>
  text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** A long line wraps after a slash or a comma. */
const commandLine = (line: string) =>
  html`<span>${line.split(/(?<=\w\/(?=[\w$]+[/"?])|",)/).map((part) => html`${part}<wbr>`)}</span>`;

const badge = (method: string) => html`<span class="method ${method.toLowerCase()}">${method}</span>`;

function fieldItem({ parent, name, type, required, description, place }: Field) {
  const mark = place
    ? required && html`<span class="required">required</span>`
    : !required && html`<span>optional</span>`;
  return html`<li class="depth-${Math.min(parent.split('.').length - 1, 3)}">
    <p class="field"><code><span>${parent}</span>${name}</code> <span>${type}</span>
      ${place && !parent && html`<span class="place">${place}</span>`} ${mark}</p>
    ${description && html`<p>${description}</p>`}
  </li>`;
}

const fieldList = (fields: Field[]) => html`<ul class="fields">${fields.map(fieldItem)}</ul>`;

const links = (entries: Entry[]) =>
  html`<ul class="links">${entries.map(
    ({ name, method, title }) => html`<li><a href="#${name}">${badge(method)} <span>${title}</span></a></li>`,
  )}</ul>`;

const article = (entry: Entry) => html`<article id="${entry.name}">
  <header>
    <h3><a href="#${entry.name}">${entry.title}</a> <code>${entry.name}</code></h3>
    <p class="route">${badge(entry.method)} <code>${entry.path}</code></p>
    <p>${entry.description}</p>
  </header>
  <div class="example">
    <h4>Example</h4>
    <pre><code>${entry.curl.split('\n').map(commandLine)}</code></pre>
    <ul>${entry.answers.map(({ status, description }) => html`<li><b>${status}</b> ${description}</li>`)}</ul>
  </div>
  <div>
    ${entry.arguments.length > 0 && html`<h4>Arguments</h4>${fieldList(entry.arguments)}`}
    ${entry.takesFile && html`<h4>Body</h4><p>A file of type <code>${entry.takesFile}</code>.</p>`}
    ${
      entry.result.length > 0 &&
      html`<details ${entry.result.length <= mostFieldsUnfolded && 'open'}>
        <summary>Result <span>${entry.result.length === 1 ? '1 field' : `${entry.result.length} fields`}</span></summary>
        ${fieldList(entry.result)}
      </details>`
    }
  </div>
</article>`;

/** One page with no script, which loads nothing. */
export function referencePage(document: ApiDocument): string {
  const { introduction, refusal, sections } = outlineOf(document);
  const { title, version } = document.info;
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>API reference · ${title}</title>
<link rel="icon" href="data:,">
<style>${raw(styles)}</style>
<body>
<nav aria-label="Operations">
  <a class="skip" href="#start">Skip to the reference</a>
  <p class="brand"><a href="/">${title}</a> <span>API ${version}</span></p>
  <ul class="topics">${sections.map(
    ({ title, id, entries }) => html`<li><a href="#${id}">${title}</a>${links(entries)}</li>`,
  )}</ul>
</nav>
<main id="start">
  <div class="introduction">
    <h1>API reference</h1>
    ${introduction.map((text) => html`<p>${withCode(text)}</p>`)}
    <p><a class="button" href="/api/v1/openapi.json">OpenAPI document</a></p>
    <h2 id="refusals">Refusals</h2>
    <p>${refusal.text}</p>
    ${fieldList(refusal.fields)}
  </div>
  ${sections.map(
    ({ title, id, entries }) =>
      html`<section id="${id}"><h2>${title}</h2>${links(entries)}${entries.map(article)}</section>`,
  )}
  <a class="button to-top" href="#top">Topics</a>
</main>
</html>`);
}
