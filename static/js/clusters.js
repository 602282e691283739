// The board of a name's NIL clusters.

import { NEW, findColumn, isReady, merge, move, runBoard } from "./board.js";
import { onCommand } from "./commands.js";
import { act } from "./desk.js";
import { isolate, quote, say } from "./notices.js";
import { enableSearch } from "./search.js";
import { findCurrent, goTo, listChosen, listOptions, mayChange, redraw, redrawWith, workspace } from "./workspace.js";

const POLL_MS = 2000;
const MOST_KEPT_IN_VIEW = 60;

const findCluster = () => findColumn(findCurrent());
const readAddress = (name) => new URLSearchParams(location.search).getAll(name);

/** Stays in the column that is being weeded, and has the moved cards shown where they land, however long that column. */
function afterMove(moved) {
  const left = listOptions(findColumn(moved[0])).filter((option) => !moved.includes(option) && !option.matches(".leaving"));
  if (moved.includes(findCurrent())) goTo(findFollowing(left) ?? left.at(-1));
  for (const option of moved) option.classList.add("leaving");
  const ids = new Set([...moved.map((option) => option.dataset.item), ...readAddress("moved")]);
  redrawWith("moved", [...ids].slice(0, MOST_KEPT_IN_VIEW));
}

function findFollowing(options) {
  return options.find((option) => findCurrent().compareDocumentPosition(option) & Node.DOCUMENT_POSITION_FOLLOWING);
}

onCommand("doubtful", () => {
  const doubtful = listOptions().filter((option) => option.matches(".doubtful"));
  if (doubtful.length) goTo(findFollowing(doubtful) ?? doubtful[0]);
  else say("No mention in view is doubtful.");
});
onCommand("more", (control) => {
  const more = control.dataset.more ?? findCluster()?.querySelector("[data-more]")?.dataset.more;
  if (more) redrawWith("more", [...readAddress("more"), more]);
  else say("The whole of this column is in view.");
});
onCommand("move-here", () => findCluster() && move(listChosen(), findCluster()));

enableSearch("move-to", findCurrent, (found) => move(listChosen(), found));
enableSearch("merge-with", findCluster, (found) => merge([findCluster(), found]));
enableSearch("search", findCluster, ({ dataset: entry }) => {
  if (!isReady()) return;
  const { column, label, size } = findCluster().dataset;
  const says = `Linked ${isolate(label)} (${size} ${size === "1" ? "mention" : "mentions"}) to ${isolate(entry.title)}`;
  act({ type: "link-cluster", cluster: column, link: entry.link, entity_type: entry.type }, { says, tone: "correct" });
});

const labelDialog = document.getElementById("label-dialog");
const labelForm = document.getElementById("label-form");
let labelled = null;

onCommand("label", () => {
  if (!isReady()) return;
  labelled = findCluster().dataset;
  labelDialog.querySelector("[data-subject]").textContent = labelled.column;
  labelForm.label.value = labelled.given;
  labelDialog.showModal();
  labelForm.label.select();
});
labelForm.addEventListener("submit", (event) => {
  event.preventDefault();
  labelDialog.close();
  const label = labelForm.label.value.trim();
  if (label === labelled.given) return;
  const says = label ? `${labelled.column} is ${quote(label)}` : `${labelled.column} has no label`;
  act({ type: "label", cluster: labelled.column, label }, { says });
});

onCommand("clashes", () => {
  const buttons = [...workspace.querySelectorAll(".clash button")];
  const next = buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length];
  (next?.closest(".clash") ?? workspace.querySelector(".clash")).scrollIntoView({ block: "nearest" });
  next?.focus();
});
for (const type of ["withdraw", "settle"]) {
  onCommand(type, (control) => {
    if (!mayChange({ needsFreshPage: true })) return;
    const { verdict } = control.dataset;
    const says = verdict ? `Settled as ${verdict}` : "Withdrew your answer";
    act({ type, item: control.closest("[data-pair]").dataset.pair, verdict }, { says });
  });
}

// After a change a worker clusters the rest of the name again, and the board follows.
setInterval(() => {
  const isAttended = !document.hidden && !document.querySelector("dialog[open], .drop-target, .clash :focus");
  if (isAttended && "working" in document.getElementById("columns").dataset) redraw().catch(() => {});
}, POLL_MS);

runBoard({
  cards: "mentions",
  columns: "clusters",
  hasStableIds: true,
  afterMove,
  writeMove: (items, column) => ({ type: "move", items, cluster: column === NEW ? null : column }),
  writeMerge: ([into, ...clusters]) => ({ type: "merge", clusters, into }),
  writeConfirmation: (version) => ({ type: "confirm", name: workspace.dataset.hold, version }),
});
