// Adding an answer from the text of the whole document.

import { act } from "./desk.js";
import { quote } from "./notices.js";
import { closeReader } from "./reader.js";

const pane = document.getElementById("document-text");
let cited = null;

pane.addEventListener("htmx:beforeRequest", () => (cited = null));

/** Returns the offsets in the source of the selected part of one piece, without the space around it. */
function measure(piece, range) {
  const text = piece.firstChild.data;
  const from = range.startContainer === piece.firstChild ? range.startOffset : 0;
  const to = range.endContainer === piece.firstChild ? range.endOffset : text.length;
  const part = text.slice(from, to);
  if (!part.trim()) return [];
  const [start, stop] = [Number(piece.dataset.start), Number(piece.dataset.stop)];
  const count = (string) => [...string].length; // The server counts code points, and JavaScript UTF-16 units.
  if (count(text) !== stop - start) return [start, stop]; // A character entity, such as &amp;.
  const first = start + count(text.slice(0, from + part.length - part.trimStart().length));
  return [first, first + count(part.trim())];
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const source = selection.anchorNode?.parentElement?.closest("[data-docid]");
  const form = document.getElementById("addition");
  if (!source || !form || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const pieces = [...source.querySelectorAll("[data-start]")].filter((piece) => range.intersectsNode(piece.firstChild));
  const offsets = pieces.flatMap((piece) => measure(piece, range));
  if (!offsets.length) return;
  cited = { docid: source.dataset.docid, selection: [offsets[0], offsets.at(-1)] };
  form.filler.value = selection.toString().trim().replace(/\s+/g, " ");
});

// A selected filler may be retyped, to normalise a date. Emptying the field lets the selection go.
pane.addEventListener("input", ({ target }) => {
  if (!target.value) cited = null;
});

pane.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const [slot, filler] = [form.elements.slot.value, form.filler.value];
  const sources = [...pane.querySelectorAll("[data-docid]")];
  const source = sources.find(({ textContent }) => textContent.replace(/\s+/g, " ").includes(filler)) ?? sources[0];
  const citation = cited ?? { docid: source.dataset.docid };
  act({ type: "add", item: form.dataset.item, slot, filler, ...citation }, { says: `Added: ${quote(filler)}`, tone: "correct" });
  closeReader();
});
