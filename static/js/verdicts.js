// Verdicts on slot-filling responses.

import "./additions.js";
import { act } from "./desk.js";
import { quote } from "./notices.js";

/** Judges the items as the control says, with the marks chosen beside it. */
export function judge(control, items, memo = {}) {
  const { verdict, class: eclass, says } = control.dataset;
  const chosen = [...document.querySelectorAll(".marks select")].filter((select) => select.value);
  const marks = Object.fromEntries(chosen.map((select) => [select.name, select.value]));
  for (const select of chosen) select.value = "";
  const subject = items.length === 1 ? quote(items[0].dataset.name) : `${items.length} responses`;
  const ids = items.map((item) => Number(item.dataset.item));
  act({ type: "judge", items: ids, verdict, class: eclass, marks }, { says: `${says}: ${subject}`, tone: verdict, ...memo });
}
