// Searching the knowledge base as you type. The list is always that of the text in the box, or empty.

import { onCommand, runCommand } from "./commands.js";
import { fetchPart } from "./desk.js";
import { closeReader } from "./reader.js";

const dialog = document.getElementById("search-dialog");
const [input, list, state] = ["text", "results", "state"].map((part) => document.getElementById(`search-${part}`));
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

let running = null;

const findSelected = () => list.querySelector('[aria-selected="true"]');

function select(option) {
  findSelected()?.setAttribute("aria-selected", "false");
  option.ariaSelected = "true";
  option.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", option.id);
}

function showResults(html, otherwise) {
  list.innerHTML = html; // Rendered and escaped by the server.
  const first = list.firstElementChild;
  input.ariaExpanded = String(Boolean(first));
  input.removeAttribute("aria-activedescendant");
  if (first) select(first);
  state.textContent = first ? "Arrow keys move, and Enter links." : otherwise;
}

async function search() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const text = input.value.trim();
  showResults("", text ? "Searching…" : "Type a name, or an entry’s id.");
  if (!text) return;
  const html = await fetchPart(`${dialog.dataset.url}?${new URLSearchParams({ q: text })}`, signal).catch(() => null);
  if (signal.aborted) return;
  if (html === null) showResults("", "The search failed. Change the text to try again, or reload the page.");
  else showResults(html, "No entry matches. If no other name fits, press Esc, then N for NIL.");
}

/** Lets the item that findItem() returns be linked to an entry that is searched for. */
export function enableSearch(findItem) {
  let sought = null;

  function pick(option, event) {
    // The dialog stays open, or the rest of what is being typed would be taken for commands.
    if (!sought || sought !== findItem()?.dataset.item) {
      state.textContent = "The mention on screen is not the one that you were searching for. Press Esc to see it.";
      return;
    }
    dialog.close();
    runCommand(option, event);
  }

  onCommand("search", () => {
    closeReader();
    sought = findItem()?.dataset.item;
    input.value = findItem()?.dataset.sought ?? "";
    dialog.showModal();
    input.select();
    search();
  });
  input.addEventListener("input", search);
  dialog.addEventListener("keydown", (event) => {
    const selected = findSelected();
    if (event.isComposing || event.target.matches("button") || !(event.key in STEPS || event.key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!selected) return;
    if (event.key in STEPS) select(list.children[[...list.children].indexOf(selected) + STEPS[event.key]] ?? selected);
    else if (!event.repeat) pick(selected, event);
  });
  list.addEventListener("click", (event) => {
    const option = event.target.closest("[role=option]");
    if (option) pick(option, event);
  });
}
