// Runs commands by key or click. A control's aria-keyshortcuts is the one place where its key is declared.

import { say } from "./notices.js";

const handlers = new Map();

/** Calls handler(control, event) for the controls whose data-command is `name`. */
export function onCommand(name, handler) {
  handlers.set(name, handler);
}

export function isTyping(event) {
  return event.target.matches("textarea, select:not([data-command]), input:not([type=checkbox], [type=file])");
}

function findControl(event) {
  // On a keyboard with another alphabet, or with digits behind Shift, the key's position names it.
  const position = /^[a-z]$/i.test(event.key) ? null : event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const dialog = document.querySelector("dialog[open]");
  for (const key of [event.key, position].filter(Boolean)) {
    const selector = `[aria-keyshortcuts="${CSS.escape(key)}" i]`;
    const onPage = [...document.querySelectorAll(selector)].find((control) => !control.closest("dialog"));
    const reachesPage = !dialog || dialog.dataset.letsThrough?.split(" ").includes(onPage?.dataset.command);
    const control = dialog?.querySelector(selector) ?? (reachesPage ? onPage : null);
    if (control) return control;
  }
  return null;
}

export function runCommand(control, event) {
  if (control.ariaDisabled === "true") say(control.title, "warning");
  else handlers.get(control.dataset.command)?.(control, event);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || isTyping(event)) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary, select")) {
    if (event.repeat) event.preventDefault(); // A held Enter would click again and again.
    return;
  }
  const control = findControl(event);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control.dataset.command) runCommand(control, event);
  else if (control.matches("input")) control.focus();
  else control.click();
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("button[data-command]");
  if (control) runCommand(control, event);
  const opener = event.target.closest("[data-dialog]");
  if (opener) document.getElementById(opener.dataset.dialog).showModal();
});
