// The whole document.

import { onCommand } from "./commands.js";

const dialog = document.getElementById("document-dialog");
const pane = document.getElementById("document-text");

/** Lets the document of the item that findItem() returns be opened. */
export function enableReader(findItem) {
  onCommand("document", async () => {
    const item = findItem();
    if (!item) return;
    pane.replaceChildren(Object.assign(document.createElement("p"), { className: "loading", textContent: "Loading…" }));
    dialog.showModal();
    await htmx.ajax("GET", item.dataset.document, { source: pane, target: pane }).catch(() => {}); // site.js shows the failure.
    const documents = pane.querySelectorAll(".sides > *");
    for (const part of documents.length ? documents : [pane]) part.querySelector("mark.filler, mark.mention")?.scrollIntoView({ block: "center" });
  });
}

export function closeReader() {
  dialog.close();
}
