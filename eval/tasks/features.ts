import { button, field, heading, link, miss, see, type Task, visit } from '../task.ts';
import { cafe } from './starting-apps.ts';

/** State, forms and pages, up to a whole app. */
export const features: Task[] = [
  {
    name: 'counter',
    instructions: [
      'Make a lap counter. It starts by showing "Laps: 0", and has the buttons "Add lap" and "Take back". It never goes below zero.',
    ],
    async judge({ page }) {
      await see(page, 'Laps: 0');
      // A solution may disable the button at zero.
      await button(page, 'Take back').dispatchEvent('click');
      for (let lap = 0; lap < 3; lap++) await button(page, 'Add lap').click();
      await button(page, 'Take back').click();
      await see(page, 'Laps: 2');
    },
  },
  {
    name: 'search',
    files: cafe,
    instructions: [
      'Add a field labelled "Search" that filters the menu as I type, in upper or lower case. With no match, show "Nothing found".',
    ],
    async judge({ page }) {
      await field(page, 'Search').fill('TART');
      await miss(page, 'Flat white', 'Nothing found');
      await see(page, 'Lemon tart');
      await field(page, 'Search').fill('pizza');
      await see(page, 'Nothing found');
    },
  },
  {
    name: 'sort',
    files: cafe,
    instructions: ['Add a button "Cheapest first" that sorts the menu by price.'],
    async judge({ page }) {
      await button(page, 'Cheapest first').click();
      await page.waitForFunction('/Mint tea.*Flat white.*Rye sandwich.*Lemon tart/is.test(document.body.innerText)');
    },
  },
  {
    name: 'dialog',
    files: cafe,
    instructions: ['Add a button "Allergies" that opens a dialog saying "Our kitchen handles nuts". Escape closes it.'],
    async judge({ page }) {
      await miss(page, 'Our kitchen handles nuts');
      await button(page, 'Allergies').click();
      await page.getByRole('dialog').filter({ hasText: 'Our kitchen handles nuts' }).waitFor();
      await page.keyboard.press('Escape');
      await miss(page, 'Our kitchen handles nuts');
    },
  },
  {
    name: 'form',
    files: cafe,
    instructions: [
      'Add a form with fields labelled "Your name" and "Message", and a button "Send" that is always enabled. Sending with no message shows "Please write a message". Otherwise it shows "Thank you, " and the name. Nothing needs storing.',
    ],
    async judge({ page }) {
      await field(page, 'Your name').fill('Zoë');
      await button(page, 'Send').click();
      await see(page, 'Please write a message');
      await miss(page, 'Thank you, Zoë');
      await field(page, 'Message').fill('Do you have a table for six on Friday?');
      await button(page, 'Send').click();
      await see(page, 'Thank you, Zoë');
    },
  },
  {
    name: 'calculator',
    instructions: [
      'Make a bill splitter, with number fields labelled "Bill", "Tip percent" and "People". As I type, it shows each share with two decimals, like "Each pays €12.50".',
    ],
    async judge({ page }) {
      await field(page, 'Bill').fill('90');
      await field(page, 'Tip percent').fill('10');
      await field(page, 'People').fill('4');
      await see(page, 'Each pays €24.75');
      await field(page, 'People').fill('3');
      await see(page, 'Each pays €33.00');
    },
  },
  {
    name: 'saved-list',
    instructions: [
      'Make a to-do list that starts empty, with a field labelled "New task" and a button "Add task". Each task has a checkbox labelled with its text. Show how many are not done, like "3 left". Keep it all in this browser, so that it survives a reload.',
    ],
    async judge({ page }) {
      for (const task of ['Oil the gate', 'Post the parcel']) {
        await field(page, 'New task').fill(task);
        await button(page, 'Add task').click();
      }
      await see(page, '2 left');
      // A styled checkbox may be hidden under its picture.
      await page.getByRole('checkbox', { name: 'Oil the gate' }).dispatchEvent('click');
      await see(page, '1 left');
      await page.reload();
      await see(page, 'Post the parcel', '1 left');
    },
  },
  {
    name: 'quiz',
    instructions: [
      'Make a quiz that opens on its first question and shows one at a time. "Which planet is largest?" has the buttons "Jupiter" (right) and "Mars". "Which metal is liquid?" has "Mercury" (right) and "Copper". Answering moves straight on. At the end show the result, like "Score: 2 of 2", and a button "Play again".',
    ],
    async judge({ page }) {
      await miss(page, 'Which metal is liquid?');
      for (const name of ['Jupiter', 'Copper']) await button(page, name).click();
      await see(page, 'Score: 1 of 2');
      for (const name of ['Play again', 'Mars', 'Copper']) await button(page, name).click();
      await see(page, 'Score: 0 of 2');
    },
  },
  {
    name: 'new-page',
    files: cafe,
    instructions: [
      'Add a page at /story with the heading "How we began", and a link "Our story" to it on the home page.',
    ],
    async judge({ page }) {
      await see(page, 'Flat white');
      await link(page, 'Our story').click();
      await heading(page, 'How we began').waitFor();
      await visit(page, '/story');
      await heading(page, 'How we began').waitFor();
    },
  },
  {
    name: 'shop',
    instructions: [
      'Build a plant shop. Every page has the links "All plants" (to /) and "Basket" (to /basket). The home page has a link for each plant: "Fern" (€8) and "Cactus" (€5). Each has a page, /plants/fern and /plants/cactus, with its name as a heading and a button "Add to basket". The basket shows its plants and their sum, like "Total: €13", or else "Your basket is empty". Delivery is free.',
    ],
    async judge({ page }) {
      await link(page, 'Basket').click();
      await see(page, 'Your basket is empty');
      for (const plant of ['Fern', 'Cactus', 'Fern']) {
        await link(page, 'All plants').click();
        await link(page, plant).click();
        await page.waitForURL(`**/plants/${plant.toLowerCase()}`);
        await button(page, 'Add to basket').click();
      }
      await link(page, 'Basket').click();
      await see(page, 'Total: €21');
      await visit(page, '/plants/cactus');
      await heading(page, 'Cactus').waitFor();
    },
  },
];
