// The kit view: every response for one entity and slot, judged singly or in bulk.

import { onCommand } from "./commands.js";
import { enableFlags, isDoublePress, onUndo } from "./desk.js";
import { say } from "./notices.js";
import { closeReader, enableReader } from "./reader.js";
import { judge } from "./verdicts.js";
import { findCurrent, goTo, listChosen, listOptions, mayChange, select, workspace } from "./workspace.js";

const pane = document.getElementById("evidence-pane");

const isOpen = (option) => !("locked" in option.dataset);
const listUnjudged = () => listOptions().filter((option) => isOpen(option) && !option.dataset.verdict);

onCommand("judge", (control, event) => {
  if (!mayChange() || isDoublePress(control, event)) return;
  const chosen = listChosen().filter(isOpen);
  if (!chosen.length) return say("Someone else holds or has judged this response. You can flag it.", "warning");
  closeReader();
  judge(control, chosen, { first: chosen[0].id });
  for (const option of chosen) {
    option.dataset.verdict = control.dataset.verdict;
    const chip = { className: `chip ${control.dataset.verdict}`, textContent: control.dataset.says.split(",")[0] };
    Object.assign(option.querySelector(".chip"), chip);
  }
  select([]);
  const unjudged = listUnjudged();
  const follows = (option) => chosen[0].compareDocumentPosition(option) & Node.DOCUMENT_POSITION_FOLLOWING;
  return goTo(unjudged.find(follows) ?? unjudged[0] ?? findCurrent());
});
onCommand("select-rest", () => select(listUnjudged()));
onUndo(({ first }) => goTo(document.getElementById(first)));

workspace.addEventListener("current", ({ detail: option }) => {
  if (pane.dataset.shows === option.id) return;
  pane.dataset.shows = option.id;
  // A request that the next one replaces is rejected; real failures are shown for all of htmx at once.
  htmx.ajax("GET", option.dataset.evidence, { source: pane, target: pane }).catch(() => {});
});

enableFlags(findCurrent);
enableReader(findCurrent);
goTo(listUnjudged()[0] ?? listOptions()[0]);
