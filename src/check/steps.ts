import type { Locator, Page } from 'playwright-core';
import { quote } from '../core/text.ts';
import { unlessHung } from './settle.ts';
import type { Step } from './types.ts';

const clickable = ['button', 'link', 'tab', 'menuitem', 'option', 'checkbox', 'radio', 'switch', 'combobox'] as const;
const fillable = ['textbox', 'searchbox', 'spinbutton', 'combobox', 'slider'] as const;

const timeout = 3000;

const tickable = 'self::*[@type="checkbox" or @type="radio" or @role="checkbox" or @role="switch"]';
const [ticks, clears] = [/^(true|on|yes|checked|1)$/i, /^(false|off|no|unchecked|0)$/i];

/** From the surest reading of a name to the loosest. */
function readings(page: Page, step: Step): Locator[] {
  const [name, roles] = 'click' in step ? [step.click, clickable] : [step.fill, fillable];
  return [true, false].flatMap((exact) => [
    roles.map((role) => page.getByRole(role, { name, exact })).reduce((all, one) => all.or(one)),
    page.getByLabel(name, { exact }),
    'click' in step ? page.getByText(name, { exact }) : page.getByPlaceholder(name, { exact }),
  ]);
}

async function whatIsThere(page: Page, step: Step): Promise<string> {
  const roles = 'click' in step ? clickable : fillable;
  const outline = await unlessHung(page.locator(':root').ariaSnapshot());
  const found = outline.match(new RegExp(`(?<=^ *- '?)(${roles.join('|')}) "(\\\\.|[^"\\\\])*"`, 'gm'));
  return found ? `The page has: ${[...new Set(found)].join(', ')}.` : 'The page has no named control of that kind.';
}

async function act(target: Locator, step: Step): Promise<unknown> {
  if ('click' in step) return target.click({ timeout, noWaitAfter: true });
  const is = async (kind: string) => (await target.locator(`xpath=${kind}`).count()) > 0;
  const { value } = step;
  if (await is('self::select')) return target.selectOption(value, { timeout });
  const isYesOrNo = ticks.test(value) || clears.test(value);
  if (isYesOrNo && (await is(tickable))) return target.setChecked(ticks.test(value), { timeout });
  return target.fill(value, { timeout });
}

/** Resolves to why the step could not be taken, if so, as the end of a sentence that starts with the step. */
export async function takeStep(page: Page, step: Step): Promise<string | undefined> {
  const wanted = 'click' in step ? `click ${quote(step.click)}` : `fill ${quote(step.fill)}`;
  for (const reading of readings(page, step)) {
    const target = reading.filter({ visible: true }).first();
    if ((await unlessHung(target.count())) === 0) continue;
    const failure = await unlessHung(
      act(target, step).then(
        () => undefined,
        // A handler that loops also makes the action time out, and then this look at the page never ends.
        () => page.evaluate('true'),
      ),
    );
    if (!failure) return undefined;
    return `(${wanted}) could not be taken: the control is disabled or covered, or does not take that value.`;
  }
  return `(${wanted}) found nothing by that text or label. ${await whatIsThere(page, step)}`;
}
