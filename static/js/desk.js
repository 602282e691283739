// What all judging screens share: acting and undoing, marks, flags, and keeping their holds alive.

import { onCommand } from "./commands.js";
import { quote, say } from "./notices.js";
import { outbox } from "./outbox.js";

const DOUBLE_PRESS_MS = 250;
const RENEW_MS = 60_000;
const AWAY_MS = 15 * 60_000;
const UNDO_DEPTH = 50;

const undoKey = `undo:${document.body.dataset.store}:${location.pathname}`;
let steps = JSON.parse(sessionStorage.getItem(undoKey) ?? "[]");

// Written on leaving rather than on each key press: a step can carry a whole card.
addEventListener("pagehide", () => sessionStorage.setItem(undoKey, JSON.stringify(steps)));

/** Sends an action, says so, and remembers it for undo along with whatever the page needs to go back. */
export function act(action, { says, tone = "", ...memo }) {
  steps = [...steps.slice(1 - UNDO_DEPTH), { id: outbox.push(action), says, ...memo }];
  say(says, tone);
}

/** Calls restore(step) after each undo, and fires "undone" on the document. */
export function onUndo(restore) {
  onCommand("undo", () => {
    const step = steps.pop();
    if (!step) return say("There is nothing more to undo here. Your history can change any earlier verdict.");
    outbox.push({ type: "undo", target: step.id });
    say(`Undone: ${step.says}`);
    document.dispatchEvent(new Event("undone"));
    return restore(step);
  });
}

/** Promises a piece of a page. A redirection, as to the log-in page, is a failure. */
export async function fetchPart(url, signal) {
  const response = await fetch(url, { signal, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

let lastPress = { key: null, at: 0 };

/** Tells whether this repeats the last press so soon that it cannot be about the item which has just appeared. */
export function isDoublePress(control, event) {
  const key = control.getAttribute("aria-keyshortcuts") ?? control.dataset.class;
  const isDouble = key === lastPress.key && event.timeStamp - lastPress.at < DOUBLE_PRESS_MS;
  if (isDouble) say("That was a double press, so it counted once. This item is still to be judged.", "warning");
  else lastPress = { key, at: event.timeStamp };
  return isDouble;
}

onCommand("mark", (select) => {
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
});

/** Lets the item that findItem() returns be flagged. */
export function enableFlags(findItem) {
  const dialog = document.getElementById("flag-dialog");
  const form = document.getElementById("flag-form");
  let item = null;
  onCommand("flag", () => {
    item = findItem();
    if (!item) return;
    form.note.value = item.dataset.flag;
    dialog.showModal();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    const note = form.note.value.trim();
    if (note === item.dataset.flag) return;
    const says = `${note ? "Flagged" : "Flag taken down"}: ${quote(item.dataset.name)}`;
    act({ type: "flag", item: item.dataset.item, note }, { says, flagged: item.dataset.item, before: item.dataset.flag });
    showFlag(item, note);
  });
}

export function showFlag(item, note) {
  item.dataset.flag = note;
  const notice = item.querySelector(".flag");
  if (!notice) return;
  notice.hidden = !note;
  notice.querySelector("span").textContent = note;
}

outbox.addEventListener("change", () => {
  const { waiting } = outbox;
  document.getElementById("saved").textContent = waiting ? `Saving ${waiting}…` : "All saved";
});
outbox.addEventListener("reply", ({ detail }) => {
  const refused = new Set(detail.reply.refusals.map((refusal) => refusal.request_id));
  steps = steps.filter((step) => !refused.has(step.id));
  if (refused.size) say("");
});

// Holds lapse when a person walks away, so that their items go to someone else.
let activeAt = Date.now();
for (const type of ["keydown", "pointermove", "wheel"]) {
  addEventListener(type, () => {
    if (Date.now() - activeAt > AWAY_MS) outbox.sync();
    activeAt = Date.now();
  }, { passive: true });
}
setInterval(() => Date.now() - activeAt < AWAY_MS && outbox.sync(), RENEW_MS);
