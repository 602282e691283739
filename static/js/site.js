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

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const login = document.querySelector("#connection a").href;
  if (detail.xhr.responseURL.startsWith(login)) {
    detail.shouldSwap = false;
    showConnection("Your log-in has ended.", { loggedOut: true });
  } else if (!outbox.waiting) showConnection();
});
document.addEventListener("htmx:sendError", () => showConnection("The server does not answer."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status in OUTAGES) showConnection(OUTAGES[xhr.status]);
  else complain(`The server answered with error ${xhr.status}.`);
});
