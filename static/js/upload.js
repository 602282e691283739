// Sends the chosen files with a progress bar, and with the folder paths that a plain form would drop.

import { complain } from "./notices.js";

const form = document.getElementById("upload");
const progress = form.querySelector("progress");
const button = form.querySelector("button");

function findObjection(files) {
  const { maxFiles, maxBytes } = form.dataset;
  if (!files.length) return "Choose files, an archive or a folder first.";
  if (files.length > maxFiles) return `An upload takes ${maxFiles} separate files. Pack these ${files.length} as a zip.`;
  if (files.reduce((sum, file) => sum + file.size, 0) > maxBytes) return `An upload takes ${maxBytes / 2 ** 30} GB. Compress the files, or send them in parts.`;
  return null;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const objection = findObjection(files);
  if (objection) return complain(objection);

  const data = new FormData(form);
  data.set("paths", files.map((file) => file.webkitRelativePath || file.name).join("\n"));
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress.
  request.upload.addEventListener("progress", ({ loaded, total }) => (progress.value = loaded / total));
  request.addEventListener("loadend", () => {
    button.disabled = false;
    progress.hidden = true;
    if (request.status !== 200) return complain("The upload did not arrive, and nothing was changed. Try again.");
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    const refusal = page.querySelector("main > .notice.error");
    return refusal ? complain(refusal.textContent) : location.assign(request.responseURL);
  });
  button.disabled = true;
  progress.hidden = false;
  request.open("POST", form.action);
  return request.send(data);
});
