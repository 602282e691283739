// Reviewing links, from the queue or singly.

import { enableAlike, offerAlike, withdrawOffer } from "./alike.js";
import { runCommand } from "./commands.js";
import { act } from "./desk.js";
import { runItem } from "./item.js";
import { isolate, quote } from "./notices.js";
import { decideTogether, runQueue } from "./queue.js";
import { enableSearch } from "./search.js";

const stage = document.getElementById("stage");

/** Links the mention as the control says. If that is a correction, promises whether like mentions are on offer. */
function link(control, item, memo = {}) {
  const { link, title } = control.dataset;
  const type = item.querySelector("select[name=type]").value || control.dataset.type || item.dataset.type;
  const decision = { item: Number(item.dataset.item), link, entity_type: type };
  const outcome = `${isolate(title)} (${type})`;
  const says = `${quote(item.dataset.name)} is ${outcome}`;
  act({ type: "link", ...decision }, { says, tone: link === "NIL" ? "redundant" : "correct", ...memo });
  withdrawOffer();
  const { proposed, proposedType, decided } = item.dataset;
  const isCorrection = link !== proposed || type !== proposedType || link !== (decided || link);
  return isCorrection && offerAlike(item.dataset.alike, { decision, says, outcome });
}

enableSearch("search", () => stage.querySelector("[data-item]"), runCommand);
if (stage.dataset.back) {
  enableAlike((ids, send) => send({}));
  runItem(link);
} else {
  enableAlike(decideTogether);
  runQueue(link);
}
