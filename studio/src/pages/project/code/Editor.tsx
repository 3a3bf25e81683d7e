import { css } from '@codemirror/lang-css';
import { html } from '@codemirror/lang-html';
import { javascript } from '@codemirror/lang-javascript';
import { json } from '@codemirror/lang-json';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';

const tint = (color: string, percent: number) => `color-mix(in srgb, var(--${color}) ${percent}%, transparent)`;

// Colours are the studio's variables, so one theme serves light and dark.
const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '0.8125rem', backgroundColor: 'var(--card)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.65' },
  '.cm-content': { padding: '0.5rem 0' },
  '.cm-cursor': { borderLeftColor: 'var(--foreground)' },
  '.cm-gutters': { backgroundColor: 'var(--card)', color: 'var(--muted-foreground)', border: 'none' },
  '.cm-lineNumbers .cm-gutterElement': { paddingLeft: '0.75rem' },
  '.cm-activeLine, .cm-activeLineGutter': { backgroundColor: tint('primary', 6) },
  '.cm-selectionBackground': { background: `${tint('primary', 25)} !important` },
  '.cm-selectionMatch, .cm-searchMatch': { backgroundColor: tint('chart-3', 22) },
  '.cm-panels, .cm-tooltip, .cm-button, .cm-textfield, .cm-foldPlaceholder': {
    background: 'var(--muted)',
    color: 'var(--foreground)',
    borderColor: 'var(--border)',
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: 'var(--primary)' },
  { tag: [tags.string, tags.regexp], color: 'var(--success)' },
  { tag: [tags.number, tags.bool, tags.null, tags.attributeName], color: 'var(--warning)' },
  { tag: [tags.typeName, tags.className, tags.function(tags.variableName)], color: 'var(--accent-foreground)' },
  { tag: tags.comment, color: 'var(--muted-foreground)', fontStyle: 'italic' },
]);

function languageOf(path: string) {
  if (/\.[cm]?[jt]sx?$/.test(path)) return javascript({ jsx: !path.endsWith('ts'), typescript: /tsx?$/.test(path) });
  if (path.endsWith('.css')) return css();
  if (/\.(json|webmanifest)$/.test(path)) return json();
  return /\.(html|svg)$/.test(path) ? html() : [];
}

interface Props {
  path: string;
  text: string;
  /** The line to go to. Each new object goes there again. */
  target?: { line: number };
  onChange(text: string): void;
}

export function Editor({ path, text, target, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);
  const firstText = useEffectEvent(() => text);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: firstText(),
      extensions: [
        basicSetup,
        theme,
        syntaxHighlighting(colours),
        languageOf(path),
        EditorView.contentAttributes.of({ 'aria-label': `Text of ${path}`, tabindex: '0' }),
        EditorView.updateListener.of(({ transactions, state }) => {
          const typed = transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote));
          if (typed) report(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [path]);

  useLayoutEffect(() => {
    const editor = view.current as EditorView;
    const { doc, selection } = editor.state;
    if (doc.toString() === text) return;
    editor.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor: Math.min(selection.main.head, text.length) },
      annotations: Transaction.remote.of(true),
    });
  }, [text]);

  useEffect(() => {
    if (!target) return;
    const editor = view.current as EditorView;
    const { from } = editor.state.doc.line(Math.min(target.line, editor.state.doc.lines));
    editor.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    editor.focus();
  }, [target]);

  return <div ref={parent} className="isolate min-h-40 flex-1 overflow-hidden" />;
}
