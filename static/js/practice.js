// Practice: the queue's own screen, on items with known verdicts. Answers go nowhere near the key.

import { runCommand } from "./commands.js";
import { act } from "./desk.js";
import { outbox } from "./outbox.js";
import { runQueue } from "./queue.js";
import { enableSearch } from "./search.js";

const stage = document.getElementById("stage");
const feedback = document.getElementById("feedback");
let shown = null;

outbox.addEventListener("reply", ({ detail: { reply } }) => {
  if (reply.feedback !== shown) feedback.innerHTML = shown = reply.feedback; // Rendered and escaped by the server.
});

if (stage.dataset.kind === "mention") enableSearch("search", () => stage.querySelector("[data-item]"), runCommand);
runQueue(({ dataset: { verdict, link } }, item, memo) =>
  act({ type: "practise", item: item.dataset.item, label: verdict ?? link }, { says: `Practised: “${item.dataset.name}”`, ...memo }),
);
