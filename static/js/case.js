// A case is plain forms and links. Only the whole document is fetched.

import { onCommand } from "./commands.js";

onCommand("document", () => {
  const target = document.getElementById("document-text");
  target.closest("dialog").showModal();
  htmx.ajax("GET", target.dataset.url, { target, select: ".source" }).catch(() => {}); // site.js shows the failure.
});
