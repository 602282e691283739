// The class board of a kit.

import "./additions.js";
import { findColumn, isReady, runBoard } from "./board.js";
import { onCommand } from "./commands.js";
import { act } from "./desk.js";
import { isolate } from "./notices.js";
import { findCurrent, workspace } from "./workspace.js";

const kit = workspace.dataset.hold;

onCommand("known", () => {
  const column = findColumn(findCurrent());
  if (!column || !isReady()) return;
  const known = !("known" in column.dataset);
  const says = `${isolate(column.dataset.label)} is ${known ? "" : "not "}in the knowledge base`;
  act({ type: "known", kit, class: column.dataset.column, known }, { says });
});

runBoard({
  cards: "responses",
  columns: "classes",
  writeMove: (items, column) => ({ type: "move", items, class: column }),
  writeMerge: (classes) => ({ type: "merge", kit, classes }),
  writeConfirmation: (signature) => ({ type: "confirm", kit, signature }),
});
