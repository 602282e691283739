// Searching as you type, in a dialog of desk/search.html. The list is always that of the text in the box, or empty.

import { onCommand } from "./commands.js";
import { fetchPart } from "./desk.js";
import { closeReader } from "./reader.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** Lets the command `name` search on behalf of the item that findItem() returns, and calls choose(result, event). */
export function enableSearch(name, findItem, choose) {
  const search = new Search(name, findItem, choose);
  onCommand(name, () => search.open());
}

class Search {
  #running = null;
  #sought = null;

  constructor(name, findItem, choose) {
    for (const part of ["dialog", "text", "results", "state"]) this[part] = document.getElementById(`${name}-${part}`);
    Object.assign(this, { findItem, choose });
    this.text.addEventListener("input", () => this.#run());
    this.dialog.addEventListener("keydown", (event) => this.#press(event));
    this.results.addEventListener("click", (event) => {
      const option = event.target.closest("[role=option]");
      if (option) this.#pick(option, event);
    });
  }

  open() {
    closeReader();
    this.#sought = this.findItem()?.dataset;
    this.text.value = this.#sought?.sought ?? "";
    this.dialog.querySelector("[data-subject]").textContent = this.#sought?.subject ?? "";
    this.dialog.showModal();
    this.text.select();
    this.#run();
  }

  get #selected() {
    return this.results.querySelector('[aria-selected="true"]');
  }

  #select(option) {
    this.#selected?.setAttribute("aria-selected", "false");
    option.ariaSelected = "true";
    option.scrollIntoView({ block: "nearest" });
    this.text.setAttribute("aria-activedescendant", option.id);
  }

  #show(html, otherwise) {
    this.results.innerHTML = html; // Rendered and escaped by the server.
    for (const [index, option] of [...this.results.children].entries()) option.id = `${this.results.id}-${index}`;
    const first = this.results.firstElementChild;
    this.text.ariaExpanded = String(Boolean(first));
    this.text.removeAttribute("aria-activedescendant");
    if (first) this.#select(first);
    this.state.textContent = first ? `Arrow keys move, and Enter ${this.dialog.dataset.does}.` : otherwise;
  }

  async #run() {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    const { url, prompt, none } = this.dialog.dataset;
    const q = this.text.value.trim();
    this.#show("", q ? "Searching…" : prompt);
    if (!q) return;
    const query = new URLSearchParams({ q, for: this.#sought?.item ?? "" });
    const html = await fetchPart(`${url}?${query}`, signal).catch(() => null);
    if (signal.aborted) return;
    if (html === null) this.#show("", "The search failed. Change the text to try again, or reload the page.");
    else this.#show(html, none);
  }

  #press(event) {
    const selected = this.#selected;
    if (event.isComposing || event.target.matches("button") || !(event.key in STEPS || event.key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!selected) return;
    const options = [...this.results.children];
    if (event.key in STEPS) this.#select(options[options.indexOf(selected) + STEPS[event.key]] ?? selected);
    else if (!event.repeat) this.#pick(selected, event);
  }

  #pick(option, event) {
    // The dialog stays open, or the rest of what is being typed would be taken for commands.
    if (!this.#sought || this.#sought.item !== this.findItem()?.dataset.item) {
      this.state.textContent = "The mention on screen is not the one that you were searching for. Press Esc to see it.";
      return;
    }
    this.dialog.close();
    this.choose(option, event);
  }
}
