// The judging loop: one item on screen and two in hand, so that the next appears without waiting for the server.

import { onCommand } from "./commands.js";
import { act, enableFlags, isDoublePress, onUndo, showFlag } from "./desk.js";
import { quote, say } from "./notices.js";
import { outbox } from "./outbox.js";
import { closeReader, enableReader } from "./reader.js";

const POLL_MS = 4000;
const STARTLE_MS = 1500;

const stage = document.getElementById("stage");
const counter = document.getElementById("judged");
const waitingHtml = document.getElementById("stage-waiting")?.innerHTML;

let hand = [];
let shownHtml = null;
let paintedAt = Infinity;

const findItem = () => stage.querySelector("[data-item]");

function show({ otherwise = waitingHtml, deafMs = 0 } = {}) {
  const html = hand[0]?.html ?? otherwise;
  if (html === shownHtml) return;
  closeReader();
  stage.innerHTML = shownHtml = html; // Rendered and escaped by the server.
  stage.querySelector(".reading")?.focus({ preventScroll: true });
  stage.querySelector(".passage mark:is(.filler, .mention)")?.scrollIntoView({ block: "nearest" });
  paintedAt = Infinity;
  requestAnimationFrame(() => (paintedAt = performance.now() + deafMs));
}

/** Runs decide(card) and moves on, provided that the person can have seen the item. */
function advance(control, event, decide) {
  if (!hand.length || isDoublePress(control, event)) return;
  if (event.timeStamp < paintedAt) return say("That came before this item was on screen, so it did not count.", "warning");
  decide(hand.shift());
  return show();
}

function count(change) {
  counter.dataset.count = Number(counter.dataset.count) + change;
  counter.textContent = Number(counter.dataset.count).toLocaleString("en");
}

/** Calls send(memo) to decide these items at a stroke, and drops any of them that are in hand. */
export function decideTogether(ids, send) {
  send({ cards: hand.filter(({ id }) => ids.includes(id)), counted: ids.length });
  hand = hand.filter(({ id }) => !ids.includes(id));
  count(ids.length);
  show();
}

function restore({ cards = [], counted = 0, flagged, before }) {
  if (flagged && flagged === findItem()?.dataset.item) showFlag(findItem(), before);
  count(-counted);
  if (!cards.length) return;
  hand = [...cards, ...hand.filter((held) => !cards.some(({ id }) => id === held.id))];
  show();
}

function takeCards({ detail: { reply, asked } }) {
  const isLost = ({ id }) => asked.cards.includes(id) && !reply.held.includes(id);
  const lostShown = hand.length > 0 && isLost(hand[0]);
  hand = hand.filter((card) => !isLost(card));
  hand.push(...reply.cards.filter((card) => !hand.some(({ id }) => id === card.id)));
  if (lostShown) say("That item is no longer yours to judge, so here is the next.", "warning");
  // An item that is swapped unasked must not receive the key that was meant for the one before.
  show({ otherwise: outbox.waiting ? undefined : reply.empty, deafMs: lostShown ? STARTLE_MS : 0 });
}

/** Deals the page's kind of item. Calls judge(control, item, memo) for a verdict, which passes `memo` on to `act`. */
export function runQueue(judge) {
  onCommand("judge", (control, event) =>
    advance(control, event, (card) => {
      judge(control, findItem(), { cards: [card], counted: 1 });
      count(1);
    }),
  );
  onCommand("skip", (control, event) =>
    advance(control, event, (card) => act({ type: "skip", item: card.id }, { says: `Skipped: ${quote(findItem().dataset.name)}`, cards: [card] })),
  );
  onCommand("recall", () => outbox.push({ type: "recall" }));
  onUndo(restore);

  outbox.ask = () => ({ kind: stage.dataset.kind, practice: "practice" in stage.dataset, cards: hand.map(({ id }) => id) });
  outbox.addEventListener("reply", takeCards);

  enableFlags(findItem);
  enableReader(findItem);
  setInterval(() => hand.length || outbox.sync(), POLL_MS);
  outbox.sync();
}
