import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { button, heading, miss, see, type Task } from '../task.ts';
import { cafe, team, tickets } from './starting-apps.ts';

async function orderButtonArea(page: Page): Promise<number> {
  const box = await button(page, 'Order now').boundingBox();
  return box ? box.width * box.height : 0;
}

/** Small changes, follow-ups, a question and bug fixes. */
export const changes: Task[] = [
  {
    name: 'one-word',
    instructions: ['In the heading, change the word "idea" to "story".'],
    async judge({ page }) {
      await heading(page, 'Ready for your story').waitFor();
      await see(page, 'Tell your assistant');
    },
  },
  {
    name: 'tab-title',
    instructions: ['Make the browser tab say "Harbour Books".'],
    async judge({ page }) {
      await page.waitForFunction('document.title === "Harbour Books"');
    },
  },
  {
    name: 'rename',
    files: cafe,
    instructions: ['We are now called "Rowan Café". Change the name everywhere.'],
    async judge({ page }) {
      await heading(page, 'Rowan Café').waitFor();
      await see(page, '18 Mill Lane');
      await miss(page, 'Juniper');
    },
  },
  {
    name: 'remove-section',
    files: cafe,
    instructions: ['The winter offer is over. Take it off the page.'],
    async judge({ page }) {
      await see(page, 'Flat white', '18 Mill Lane');
      await miss(page, 'Winter offer', 'free biscuit');
    },
  },
  {
    name: 'make-it-bigger',
    files: cafe,
    instructions: ['Add a button "Order now" under the menu.', 'Make it bigger.'],
    measure: orderButtonArea,
    async judge({ page, before }) {
      assert.ok((await orderButtonArea(page)) > before * 1.05, 'The button is no bigger than before.');
    },
  },
  {
    name: 'second-thoughts',
    files: cafe,
    instructions: ['Add "Plum cake" to the menu, at €6.', 'Sorry, I meant €7.'],
    async judge({ page }) {
      await see(page, 'Plum cake', '€7', '€4');
      await miss(page, '€6');
    },
  },
  {
    name: 'question',
    files: cafe,
    instructions: ['On which day does the site say that we are closed?'],
    changesNothing: true,
    async judge({ page, answer }) {
      await heading(page, 'Juniper Café').waitFor();
      assert.ok(/tuesday/i.test(answer), 'The answer does not name the day.');
    },
  },
  {
    name: 'wrong-total',
    files: tickets,
    instructions: ['One ticket should come to €17, but the total says €152. Fix it.'],
    async judge({ page }) {
      await see(page, 'Total: €17');
      await button(page, 'One more ticket').click();
      await see(page, 'Total: €32');
    },
  },
  {
    name: 'crash-on-click',
    files: team,
    instructions: ['The page goes white when I press "Next person". Fix it, and keep everyone.'],
    async judge({ page }) {
      await button(page, 'Next person').click();
      await heading(page, 'Apprentice').waitFor();
      await button(page, 'Next person').click();
      await see(page, 'bread');
    },
  },
  {
    name: 'fit-a-phone',
    files: cafe,
    instructions: ['On my phone the page scrolls sideways and is cut off. Make it fit.'],
    async judge({ page }) {
      await page.setViewportSize({ width: 390, height: 800 });
      await see(page, 'Rye sandwich');
      const box = await heading(page, 'Juniper Café').boundingBox();
      const width = await page.evaluate<number>('document.documentElement.scrollWidth');
      assert.ok(box && Math.max(width, box.x + box.width) <= 390, 'The page is wider than the phone.');
    },
  },
];
