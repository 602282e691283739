// One item opened from a list, to decide it or change its verdict, and then go back.

import { onCommand } from "./commands.js";
import { enableFlags, isDoublePress, onUndo } from "./desk.js";
import { say } from "./notices.js";
import { outbox } from "./outbox.js";
import { closeReader, enableReader } from "./reader.js";

/** Calls judge(control, item) for a verdict. The page stays if that promises true, having more to offer. */
export function runItem(judge) {
  const item = document.querySelector("[data-item]");
  let whenSaved = null;
  let isHeldByOther = false;

  onCommand("judge", (control, event) => {
    if (isDoublePress(control, event)) return;
    if (isHeldByOther || !item.querySelector(".verdict")) return say("This item is with someone else. You can flag it.", "warning");
    closeReader();
    const stays = judge(control, item);
    whenSaved = async () => (await stays) || location.assign(document.getElementById("stage").dataset.back);
    return null;
  });
  onUndo(() => (whenSaved = () => location.reload()));

  outbox.ask = () => (whenSaved ? {} : { hold: item.dataset.item });
  outbox.addEventListener("reply", ({ detail: { reply } }) => {
    isHeldByOther = reply.holding === false;
    if (isHeldByOther) say("A colleague is judging this item now.", "warning");
    if (reply.refusals.length) whenSaved = null;
  });
  outbox.addEventListener("idle", () => whenSaved?.());

  enableFlags(() => item);
  enableReader(() => item);
  outbox.sync();
}
