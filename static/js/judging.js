// Judging responses, from the queue or singly.

import { runItem } from "./item.js";
import { runQueue } from "./queue.js";
import { judge } from "./verdicts.js";

const run = document.getElementById("stage").dataset.back ? runItem : runQueue;
run((control, item, memo) => judge(control, [item], memo));
