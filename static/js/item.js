// One item opened from a list, to judge it or change its verdict, and then go back.

import { onCommand } from "./commands.js";
import { enableFlags, isDoublePress, judge, onUndo } from "./desk.js";
import { say } from "./notices.js";
import { outbox } from "./outbox.js";
import { closeReader, enableReader } from "./reader.js";

const item = document.querySelector("[data-item]");
let whenSaved = null;
let isHeldByOther = false;

onCommand("judge", (control, event) => {
  if (isDoublePress(control, event)) return;
  if (isHeldByOther || !item.querySelector(".verdict")) return say("This item is with someone else. You can flag it.", "warning");
  closeReader();
  judge(control, [item]);
  whenSaved = () => location.assign(document.getElementById("stage").dataset.back);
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
