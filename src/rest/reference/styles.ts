export const styles = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fbfbfd, #101018);
  --card: light-dark(#fff, #191924);
  --text: light-dark(#181825, #f1f1f7);
  --quiet: light-dark(#5f5f74, #a4a4b8);
  --line: light-dark(#e2e2eb, #2e2e3e);
  --tint: light-dark(#f1f1f6, #22222f);
  --brand: light-dark(#4f46d6, #a5a1ff);
}
*, ::before { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 0.9375rem/1.6 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, h4, p, ul, pre { margin: 0; padding: 0; }
ul { list-style: none; }
a { color: inherit; text-decoration: none; }
:focus-visible { outline: 2px solid var(--brand); outline-offset: 2px; border-radius: 4px; }
code, .method { font-family: ui-monospace, "SF Mono", Menlo, Consolas, monospace; font-size: 0.8125rem; }
h1 { font-size: 2.25rem; line-height: 1.2; letter-spacing: -0.025em; }
h2 { font-size: 1.5rem; letter-spacing: -0.02em; }
h3 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 0.75rem; font-size: 1.1875rem; font-weight: 600; }
h3 code { color: var(--quiet); font-weight: 400; }
h3 a:hover, :target > header h3 a { color: var(--brand); }
h4, summary { padding: 0.5rem 0; font-size: 0.8125rem; font-weight: 600; }
summary { cursor: pointer; }
summary span { margin-left: 0.375rem; color: var(--quiet); font-weight: 400; }

nav { padding: 1.25rem; background: var(--card); border-bottom: 1px solid var(--line); }
.skip:not(:focus) { position: absolute; clip-path: inset(50%); }
.brand { margin-bottom: 1rem; font-size: 1.0625rem; font-weight: 700; }
.brand span { margin-left: 0.375rem; color: var(--quiet); font-size: 0.8125rem; font-weight: 400; }
.topics > li > a { font-size: 0.8125rem; font-weight: 600; }
.links a { display: flex; align-items: baseline; gap: 0.5rem; padding: 0.25rem 0.5rem; border-radius: 6px; color: var(--quiet); font-size: 0.8125rem; }
.links a:hover { background: var(--tint); color: var(--text); }
.links .method { width: 2.75rem; font-size: 0.6875rem; }
.method { flex: none; font-weight: 700; }
.get { color: light-dark(#086b62, #45d0bf); }
.post { color: var(--brand); }
.patch { color: light-dark(#8a5005, #f5b84f); }
.delete { color: light-dark(#b81f2b, #ff8a8f); }

main { max-width: 78rem; padding: 2rem 1.25rem 5rem; }
.introduction { display: grid; gap: 1rem; max-width: 44rem; }
.introduction h2 { margin-top: 1.5rem; }
.introduction > p code { padding: 0.125rem 0.3125rem; border-radius: 5px; background: var(--tint); }
.button { display: inline-block; padding: 0.4375rem 0.875rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: var(--brand); font-size: 0.875rem; font-weight: 600; }
.button:hover { border-color: var(--brand); }
section { padding-top: 3rem; }
section > h2 { padding-bottom: 1rem; }
article { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem 3rem; padding: 2rem 0; border-top: 1px solid var(--line); }
article header { display: grid; gap: 0.625rem; }
.route { display: flex; align-items: baseline; gap: 0.625rem; justify-self: start; padding: 0.25rem 0.625rem; border-radius: 8px; background: var(--tint); }

.fields li { padding: 0.5rem 0; border-top: 1px solid var(--line); color: var(--quiet); font-size: 0.875rem; }
.fields + details { margin-top: 0.5rem; }
.depth-1 { margin-left: 1rem; } .depth-2 { margin-left: 2rem; } .depth-3 { margin-left: 3rem; }
.field { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 0.625rem; font-size: 0.8125rem; }
.field code { color: var(--text); font-weight: 600; }
.field code span { color: var(--quiet); font-weight: 400; }
.place { padding: 0 0.375rem; border-radius: 5px; background: var(--tint); }
.required { color: var(--brand); font-weight: 500; }

.example { align-self: start; border: 1px solid light-dark(#191924, #2e2e3e); border-radius: 12px; background: #191924; color: #e4e4f0; }
.example > * { padding: 0.625rem 1rem; }
.example h4, .example ul { color: #a4a4b8; font-size: 0.8125rem; }
.example pre { padding-block: 0.875rem; border-block: 1px solid #2e2e3e; white-space: pre-wrap; user-select: all; }
.example pre span { display: block; padding-left: 5ch; text-indent: -5ch; }
.example b { margin-right: 0.25rem; color: #45d0bf; }

@media (width < 56rem) {
  .topics { display: flex; flex-wrap: wrap; gap: 0.5rem; }
  .topics > li > a { display: block; padding: 0.3125rem 0.75rem; border-radius: 1rem; background: var(--tint); }
  .topics .links { display: none; }
  section > .links { margin: 0 -0.5rem 1.5rem; }
  .links a { padding-block: 0.4375rem; font-size: 0.875rem; }
  .to-top { position: fixed; right: 1rem; bottom: 1rem; }
}
@media (width >= 56rem) {
  body { display: grid; grid-template-columns: 18.5rem minmax(0, 1fr); }
  nav { position: sticky; top: 0; height: 100vh; overflow-y: auto; border-bottom: 0; border-right: 1px solid var(--line); }
  .topics > li > a { display: block; padding: 1rem 0 0.25rem; }
  .topics .links { margin: 0 -0.5rem; }
  main { padding: 3.5rem 3rem; }
  section > .links, .to-top { display: none; }
}
@media (width >= 78rem) {
  article { grid-template: auto 1fr / repeat(2, minmax(0, 1fr)); }
  .example { position: sticky; top: 1.5rem; grid-area: 1 / 2 / 3; }
}
`;
