// What both boards do with their columns: move, split and merge by key or by dragging, then confirm.

import { onCommand } from "./commands.js";
import { act, onUndo } from "./desk.js";
import { isolate, quote, say } from "./notices.js";
import { outbox } from "./outbox.js";
import { enableReader } from "./reader.js";
import { findCurrent, goTo, listChosen, listOptions, mayChange, select, workspace } from "./workspace.js";

export const NEW = "new";

export const findColumn = (element) => element?.closest("[data-column]");

/** The page's words for its cards and columns, and its functions that write the requests. */
let board = null;

/** Where columns keep their ids through every change, one change need not wait for the last to be drawn. */
export const isReady = () => Boolean(findCurrent()) && mayChange({ needsFreshPage: !board.hasStableIds });

/** A column here and below is any element with data-column and data-label, such as a result of a search. */
export function move(options, column) {
  const moving = options.filter((option) => findColumn(option)?.dataset.column !== column.dataset.column);
  if (!isReady()) return;
  if (!moving.length) return say(`That is in ${isolate(column.dataset.label)} already.`);
  const subject = moving.length === 1 ? quote(moving[0].dataset.name) : `${moving.length} ${board.cards}`;
  const items = moving.map((option) => option.dataset.item);
  act(board.writeMove(items, column.dataset.column), { says: `Moved ${subject} to ${isolate(column.dataset.label)}`, first: moving[0].id });
  select([]);
  return board.afterMove?.(moving);
}

export function merge(columns) {
  const distinct = [...new Set(columns)].filter((column) => column && column.dataset.column !== NEW);
  if (!isReady()) return;
  if (distinct.length < 2) return say(`To merge ${board.columns}, first select a card in each with Space.`, "warning");
  const says = `Merged ${distinct.map((column) => isolate(column.dataset.label)).join(" and ")}`;
  act(board.writeMerge(distinct.map((column) => column.dataset.column)), { says });
  return select([]);
}

function confirm() {
  if (!mayChange({ needsFreshPage: true })) return;
  act(board.writeConfirmation(document.getElementById("columns").dataset.signature), { says: "Confirmed" });
  outbox.addEventListener("reply", function leave({ detail: { reply, delivered } }) {
    if (!delivered) return;
    outbox.removeEventListener("reply", leave);
    if (!reply.refusals.length) location.assign(workspace.dataset.next);
  });
}

function highlight(column) {
  workspace.querySelector(".drop-target")?.classList.remove("drop-target");
  column?.classList.add("drop-target");
}

function enableDragging() {
  let dragged = null;
  workspace.addEventListener("dragstart", (event) => {
    dragged = event.target.matches?.("[draggable]") ? event.target : null;
    event.dataTransfer.setData("text/plain", event.target.textContent); // Firefox starts no drag without data.
  });
  workspace.addEventListener("dragover", (event) => {
    const column = dragged && findColumn(event.target);
    highlight(column);
    if (column) event.preventDefault();
  });
  workspace.addEventListener("dragend", () => highlight(null));
  workspace.addEventListener("drop", (event) => {
    event.preventDefault();
    const column = findColumn(event.target);
    if (dragged.matches("header")) merge([column, findColumn(dragged)]);
    else move(dragged.ariaSelected === "true" ? listChosen() : [dragged], column);
  });
}

export function runBoard(description) {
  board = description;
  onCommand("move", (control) => move(listChosen(), findColumn(control)));
  onCommand("merge", () => merge([...listChosen(), findCurrent()].map(findColumn)));
  onCommand("confirm", confirm);
  onUndo(({ first }) => {
    select([]);
    goTo(document.getElementById(first));
  });
  enableDragging();
  enableReader(findCurrent);
  goTo(listOptions()[0]);
}
