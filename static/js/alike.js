// The offer to apply a correction to like mentions. It lasts until the next decision.

import { onCommand } from "./commands.js";
import { act, fetchPart } from "./desk.js";

const place = document.getElementById("alike");
let offered = null;

export function withdrawOffer() {
  offered = null;
  place.replaceChildren();
}

/** Promises whether there is anything to offer. The correction itself is safe in the outbox whatever happens here. */
export async function offerAlike(url, correction) {
  offered = correction;
  const html = await fetchPart(url).catch(() => "");
  if (offered !== correction || !html.trim()) return false;
  place.innerHTML = html; // Rendered and escaped by the server.
  place.querySelector("[data-correction]").textContent = `${correction.says}.`;
  return true;
}

/** Calls decideTogether(ids, send) when an offer is taken; it calls send(memo) with what its undo needs. */
export function enableAlike(decideTogether) {
  onCommand("like", (control) => {
    const { decision, outcome } = offered;
    const items = control.dataset.items.split(",").map(Number);
    const says = `${items.length === 1 ? "1 like mention is" : `${items.length} like mentions are`} ${outcome}`;
    withdrawOffer();
    decideTogether(items, (memo) => act({ type: "like", ...decision, items }, { says, tone: "correct", ...memo }));
  });
  onCommand("unlike", withdrawOffer);
  document.addEventListener("undone", withdrawOffer);
}
