import { AxeBuilder } from '@axe-core/playwright';
import { expect } from 'vitest';

const looks = [
  { colorScheme: 'dark', width: 390 },
  { colorScheme: 'light', width: 1440 },
];

/** As the page is now, axe finds nothing and nothing sticks out. A framed app is not the page's to answer for. */
export async function expectAccessible(page) {
  await page.evaluate(async () => {
    // A change of look may reach the page a frame late, and the end of one transition may start another.
    for (let frame = 0; frame < 3; frame++) {
      await new Promise(requestAnimationFrame);
      const ending = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < Infinity);
      for (const animation of ending) animation.finish();
    }
  });
  const { width } = page.viewportSize();
  const where = `${await page.title()}, at ${width} px`;
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(found, where).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBeLessThanOrEqual(width);
}

/** The same narrow and dark, then wide and light, which is how the page is left. */
export async function expectAccessibleInBothLooks(page) {
  for (const { colorScheme, width } of looks) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
}
