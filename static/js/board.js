// The class board: move, split and merge by key or by dragging, then confirm.

import "./additions.js";
import { onCommand } from "./commands.js";
import { act, onUndo } from "./desk.js";
import { say } from "./notices.js";
import { outbox } from "./outbox.js";
import { enableReader } from "./reader.js";
import { findCurrent, goTo, listChosen, listOptions, mayChange, select, workspace } from "./workspace.js";

const { kit, next } = workspace.dataset;

const findColumn = (element) => element?.closest("[data-class]");
const isReady = () => findCurrent() && mayChange({ needsFreshPage: true });

function move(options, column) {
  const moving = options.filter((option) => findColumn(option) !== column);
  if (!isReady() || !moving.length) return;
  const subject = moving.length === 1 ? `“${moving[0].dataset.name}”` : `${moving.length} responses`;
  const items = moving.map((option) => option.dataset.item);
  act({ type: "move", items, class: column.dataset.class }, { says: `Moved ${subject} to ${column.dataset.label}` });
  select([]);
}

function merge(columns) {
  const distinct = [...new Set(columns)].filter((column) => column && column.dataset.class !== "new");
  if (!isReady()) return;
  if (distinct.length < 2) return say("To merge classes, first select a card in each with Space.", "warning");
  const says = `Merged ${distinct.map((column) => column.dataset.label).join(" and ")}`;
  act({ type: "merge", kit, classes: distinct.map((column) => column.dataset.class) }, { says });
  return select([]);
}

onCommand("move", (control) => move(listChosen(), findColumn(control)));
onCommand("merge", () => merge([...listChosen(), findCurrent()].map(findColumn)));
onCommand("known", () => {
  const column = findColumn(findCurrent());
  if (!column || !isReady()) return;
  const known = !("known" in column.dataset);
  const says = `${column.dataset.label} is ${known ? "" : "not "}in the knowledge base`;
  act({ type: "known", kit, class: column.dataset.class, known }, { says });
});
onCommand("confirm", () => {
  if (!mayChange({ needsFreshPage: true })) return;
  act({ type: "confirm", kit, signature: document.getElementById("columns").dataset.signature }, { says: "Confirmed" });
  outbox.addEventListener("reply", function leave({ detail: { reply, delivered } }) {
    if (!delivered) return;
    outbox.removeEventListener("reply", leave);
    if (!reply.refusals.length) location.assign(next);
  });
});
onUndo(() => select([]));

let dragged = null;

function highlight(column) {
  workspace.querySelector(".drop-target")?.classList.remove("drop-target");
  column?.classList.add("drop-target");
}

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

enableReader(findCurrent);
goTo(listOptions()[0]);
