/** Apps are strangers' code, so they get no hold on this tab and learn nothing of its address. */
export function AppLink({ url }: { url: string }) {
  return (
    <a href={url} target="_blank" rel="noreferrer" className="link inline-block max-w-full truncate align-bottom">
      {new URL(url).host}
    </a>
  );
}
