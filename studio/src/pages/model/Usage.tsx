import { Link } from 'react-router';
import { type Output, useRead } from '../../api/operations.ts';
import { Loaded } from '../../components/Loaded.tsx';
import { Section } from '../../components/Page.tsx';

const dayName = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

function Days({ days }: Output<'get_model_usage'>) {
  const most = Math.max(...days.map(({ tokens }) => tokens));
  const totals = { Today: days.slice(-1), '7 days': days.slice(-7), '30 days': days };
  return (
    <div className="space-y-5 rounded-xl border bg-card p-4 shadow-xs sm:p-6">
      <dl className="flex flex-wrap gap-x-12 gap-y-3">
        {Object.entries(totals).map(([label, span]) => (
          <div key={label}>
            <dt className="text-sm text-muted-foreground">{label}</dt>
            <dd className="text-xl font-semibold tabular-nums">
              {span.reduce((sum, { tokens }) => sum + tokens, 0).toLocaleString()}
            </dd>
          </div>
        ))}
      </dl>
      {most > 0 && (
        <ol aria-label="Tokens by day" className="flex h-20 items-end gap-1">
          {days.map(({ day, tokens }) => {
            const label = `${dayName.format(new Date(day))}: ${tokens.toLocaleString()}`;
            return (
              <li
                key={day}
                title={label}
                className={`min-h-0.5 flex-1 rounded-t-sm ${tokens ? 'bg-primary' : 'bg-border'}`}
                style={{ height: `${(tokens / most) * 100}%` }}
              >
                <span className="sr-only">{label}</span>
              </li>
            );
          })}
        </ol>
      )}
    </div>
  );
}

export function Usage() {
  return (
    <Section
      title="Usage"
      description={
        <>
          Tokens over all accounts, by UTC day. Each person’s use and budget is under{' '}
          <Link to="/people" className="link">
            People
          </Link>
          .
        </>
      }
    >
      <Loaded query={useRead('get_model_usage', {})}>{(usage) => <Days {...usage} />}</Loaded>
    </Section>
  );
}
