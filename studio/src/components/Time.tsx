const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const minute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const formatMoment = (time: string) => minute.format(new Date(time));

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatMoment(at)} className="whitespace-nowrap">
      {day.format(new Date(at))}
    </time>
  );
}

export function LastUse({ at }: { at: string | null }) {
  return at ? (
    <>
      Last used <Time at={at} />
    </>
  ) : (
    'Never used'
  );
}
