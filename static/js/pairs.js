// Quick mode: are two mentions the same, or different?

import { act } from "./desk.js";
import { runQueue } from "./queue.js";

runQueue((control, item, memo) => {
  const { verdict, says, tone } = control.dataset;
  act({ type: "answer", item: item.dataset.item, verdict }, { says: `${says}: “${item.dataset.name}”`, tone, ...memo });
});
