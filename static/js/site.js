// What every page does.

import "./commands.js";
import { complain, OUTAGES, showConnection } from "./notices.js";
import { outbox } from "./outbox.js";

// Work left unsent by a judging screen goes out from whichever page of the evaluation comes next.
if (document.body.dataset.sync && !document.querySelector(".desk") && outbox.waiting) outbox.sync();

document.addEventListener("click", (event) => {
  const { confirm: question, copy } = event.target.closest("button")?.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (event.target.textContent = "Copied"));
  }
});

/** htmx leaves the target of a failed request as it was: "Loading…" in a dialog that hides the banner, or another response's evidence. */
function showInPane(target, text) {
  if (!target.matches("#document-text, #guidelines-text, #evidence-pane")) return;
  target.replaceChildren(Object.assign(document.createElement("p"), { className: "notice error", textContent: `This could not be loaded. ${text}` }));
  delete target.dataset.shows;
}

function showOutage(target, text, options) {
  showConnection(text, options);
  showInPane(target, text);
}

const SILENCE = "The server does not answer.";

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const login = document.querySelector("#connection a").href;
  if (detail.xhr.responseURL.startsWith(login)) {
    detail.shouldSwap = false;
    showOutage(detail.target, "Your log-in has ended.", { loggedOut: true });
  } else if (!detail.isError && !outbox.waiting) showConnection();
});
document.addEventListener("htmx:sendError", ({ detail }) => showOutage(detail.target, SILENCE));
document.addEventListener("htmx:responseError", ({ detail: { xhr, target } }) => {
  // Behind a proxy, a server that is restarting shows as 502 or 504.
  const outage = { ...OUTAGES, 502: SILENCE, 504: SILENCE }[xhr.status];
  if (outage) return showOutage(target, outage);
  const text = `The server answered with error ${xhr.status}.`;
  complain(text);
  showInPane(target, text);
});
