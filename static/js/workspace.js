// What the kit view and the boards share: holding a whole kit or name, selecting cards, and redrawing after a change.

import { isTyping, onCommand } from "./commands.js";
import { say } from "./notices.js";
import { outbox } from "./outbox.js";

export const workspace = document.getElementById("workspace");

export const listOptions = (within = workspace) => [...within.querySelectorAll("[role=option]")];
export const findCurrent = () => workspace.querySelector('[role=option][tabindex="0"]');
const listSelected = () => listOptions().filter((option) => option.ariaSelected === "true");

/** Returns what a command acts on: the selection, or else the current card. */
export function listChosen() {
  const selected = listSelected();
  return selected.length ? selected : [findCurrent()].filter(Boolean);
}

export function select(options) {
  for (const option of listOptions()) option.ariaSelected = String(options.includes(option));
}

export function goTo(option, { focus = true } = {}) {
  if (!option) return;
  findCurrent()?.setAttribute("tabindex", "-1");
  option.tabIndex = 0;
  if (focus) option.focus();
  workspace.dispatchEvent(new CustomEvent("current", { detail: option }));
}

function toggle(option) {
  option.ariaSelected = String(option.ariaSelected !== "true");
}

function findNeighbour(option, key) {
  const step = key === "ArrowDown" || key === "ArrowRight" ? 1 : -1;
  if (key === "ArrowDown" || key === "ArrowUp") return listOptions()[listOptions().indexOf(option) + step];
  const lists = [...workspace.querySelectorAll("[role=listbox]")];
  return lists[lists.indexOf(option.parentElement) + step]?.firstElementChild;
}

document.addEventListener("keydown", (event) => {
  const current = findCurrent();
  if (!current || isTyping(event) || event.altKey || event.target.matches("select") || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") select([]);
  else if (event.key === " " && !event.target.matches("button, summary")) toggle(current);
  else if (event.key.startsWith("Arrow")) {
    const next = findNeighbour(current, event.key);
    if (next && event.shiftKey) select([...listSelected(), current, next]);
    goTo(next);
  } else return;
  event.preventDefault();
});

workspace.addEventListener("click", (event) => {
  const option = event.target.closest("[role=option]");
  if (!option) return;
  const options = listOptions();
  const [first, last] = [options.indexOf(findCurrent()), options.indexOf(option)].sort((a, b) => a - b);
  if (event.shiftKey) select(options.slice(first, last + 1));
  else if (event.ctrlKey || event.metaKey || event.target.matches(".tick")) toggle(option);
  goTo(option);
});

onCommand("select-equal", () => select(listOptions().filter(({ dataset }) => dataset.folded === findCurrent().dataset.folded)));

let isHeldByOther = false;
let isStale = false;
let changes = 0;

/** Tells whether the kit or name may be changed now, and says why not. */
export function mayChange({ needsFreshPage = false } = {}) {
  if (isHeldByOther) say(`A colleague has this ${workspace.dataset.noun} open, so you can read it but not change it.`, "warning");
  else if (needsFreshPage && (isStale || outbox.waiting)) say("Your last change is still being saved. Press again in a moment.", "warning");
  else return true;
  return false;
}

/** Replaces the parts that the server draws, keeping the person's place and selection. */
export async function redraw() {
  const seen = changes;
  const response = await fetch(location.href, { redirect: "error" });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || seen !== changes || outbox.waiting) return;
  const [current, selected] = [findCurrent()?.id, listSelected().map(({ id }) => id)];
  const hadFocus = Boolean(document.activeElement.closest("[data-refreshed]"));
  for (const part of workspace.querySelectorAll("[data-refreshed]")) part.replaceWith(page.getElementById(part.id));
  select(listOptions().filter(({ id }) => selected.includes(id)));
  goTo(document.getElementById(current) ?? listOptions()[0], { focus: false });
  if (hadFocus) findCurrent()?.focus({ preventScroll: !isStale }); // Only the person's own change may scroll the page.
  isStale = false;
}

/** Has the page drawn again with a part of its address changed. */
export function redrawWith(name, values) {
  const url = new URL(location.href);
  url.searchParams.delete(name);
  for (const value of values) url.searchParams.append(name, value);
  history.replaceState(null, "", url);
  isStale = true;
  changes += 1;
  outbox.sync();
}

outbox.ask = () => ({ hold: workspace.dataset.hold });
outbox.addEventListener("reply", ({ detail: { reply, delivered } }) => {
  isStale ||= delivered > 0 || isHeldByOther;
  changes += delivered;
  if (isHeldByOther && reply.holding) say(`Your colleague has left, so this ${workspace.dataset.noun} is yours to change.`);
  isHeldByOther = !reply.holding;
  workspace.classList.toggle("held", isHeldByOther);
  mayChange();
});
// A redraw that fails is tried again after the next call, which this brings forward.
outbox.addEventListener("idle", () => isStale && redraw().catch(() => setTimeout(() => outbox.sync(), 1000)));
outbox.sync();
