// The places where a page speaks. All of them take text, never markup.

/** What the statuses of passing trouble mean. */
export const OUTAGES = { 503: "The server is out of service for now.", 507: "The server’s disk is full." };

/** Shows a problem until the person dismisses it. */
export function complain(text) {
  const problems = document.getElementById("problems");
  if ([...problems.children].some((notice) => notice.lastChild.textContent === text)) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  const dismiss = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Dismiss" });
  dismiss.addEventListener("click", () => notice.remove());
  notice.append(dismiss, text);
  problems.append(notice);
}

/** Shows what is wrong with the connection, or with no text, that nothing is. */
export function showConnection(text = "", { loggedOut = false } = {}) {
  const banner = document.getElementById("connection");
  banner.hidden = !text;
  banner.querySelector("span").textContent = text;
  banner.querySelector("a").hidden = !loggedOut;
}

/** Wraps a user's words as <bdi> would, so that right-to-left ones do not reorder the sentence around them. */
export const isolate = (text) => `\u2068${text}\u2069`;
export const quote = (text) => `“${isolate(text)}”`;

/** Says what just happened, on the status line of a judging screen. */
export function say(text, tone = "") {
  Object.assign(document.getElementById("said"), { textContent: text, className: `grow ${tone}` });
}
