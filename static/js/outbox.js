// Keeps each action in the browser until the server confirms it. Actions go in order, and a repeat is harmless.

import { complain, OUTAGES, showConnection } from "./notices.js";

const BATCH = 200;
const TIMEOUT_MS = 20_000;
const RETRY_MS = [300, 1000, 2000, 4000];

const { sync: url, user, store } = document.body.dataset;
const prefix = `outbox:${store}:`;

/** Actions that storage refused, being full or turned off. They last only as long as the page. */
const unstored = new Map();

function listWaiting() {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return [...stored, ...unstored.keys()].sort();
}

function makeId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16)); // randomUUID needs HTTPS.
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function post(body) {
  // Read each time, because logging in again changes it.
  const token = document.cookie.match(/kbpassess_csrf=([^;]+)/)?.[1] ?? "";
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify({ user, ...body }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { status: response.status });
  return response.json();
}

function explainFailure({ status }) {
  const count = listWaiting().length;
  const kept = count ? ` Your unsaved work (${count}) is kept in this browser and will be sent.` : "";
  if (status === 401 || status === 403) showConnection(`Your log-in has ended.${kept}`, { loggedOut: true });
  else if (status === 404) showConnection(`You are no longer a member of this evaluation.${kept}`);
  else if (status in OUTAGES) showConnection(`${OUTAGES[status]} Trying again…${kept}`);
  else showConnection(`The server does not answer. Trying again…${kept}`);
}

class Outbox extends EventTarget {
  /** Returns what the page wants beside delivery: the cards that it has in hand, or the task to hold. */
  ask = () => ({});
  #running = false;
  #again = false;

  get waiting() {
    return listWaiting().length;
  }

  /** Queues an action and returns its id. */
  push(action) {
    const id = makeId();
    const last = Number.parseInt(listWaiting().at(-1)?.slice(prefix.length) ?? "0", 10);
    const key = `${prefix}${Math.max(Date.now(), last + 1)}:${id}`;
    const text = JSON.stringify({ ...action, request_id: id });
    try {
      localStorage.setItem(key, text);
    } catch {
      unstored.set(key, text);
    }
    this.sync();
    return id;
  }

  /** Delivers what is waiting. Fires "reply" for each answer, "change" as the count moves, and "idle" at the end. */
  async sync() {
    this.#again = true;
    this.dispatchEvent(new Event("change"));
    if (this.#running) return;
    this.#running = true;
    let failures = 0;
    await null; // Lets the caller finish updating what `ask` reports.
    while (this.#again || this.waiting) {
      this.#again = false;
      const keys = listWaiting().slice(0, BATCH);
      const actions = keys.map((key) => JSON.parse(unstored.get(key) ?? localStorage.getItem(key))).filter(Boolean);
      const asked = this.ask();
      try {
        this.#confirm(keys, asked, await post({ actions, ...asked }));
        failures = 0;
      } catch (error) {
        explainFailure(error);
        this.#again = true;
        await new Promise((resume) => setTimeout(resume, RETRY_MS[failures++] ?? RETRY_MS.at(-1)));
      }
    }
    this.#running = false;
    this.dispatchEvent(new Event("idle"));
  }

  #confirm(keys, asked, reply) {
    for (const key of keys) {
      unstored.delete(key);
      localStorage.removeItem(key);
    }
    showConnection();
    for (const refusal of reply.refusals) complain(`Not saved: ${refusal.message}`);
    this.dispatchEvent(new CustomEvent("reply", { detail: { reply, asked, delivered: keys.length } }));
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();

addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});
