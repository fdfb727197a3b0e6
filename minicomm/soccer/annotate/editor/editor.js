// Turns clicks and keys into edits, and talks to the server. The page moves on only after the server has saved.

import { Draft, isEvent } from "./draft.js";
import { $, drawCommentary, drawProgress, labelButtons, scrollToCursor, showProblem } from "./view.js";

const POLL_MS = 500; // while the model is learning
const SLOW_MS = 2000; // before the page says that it is waiting
const GIVE_UP_MS = 20000;
const TOKEN = new URLSearchParams(location.search).get("token");
const STORES = [sessionStorage, localStorage]; // this tab's edits come first; a new tab takes up those of another

let state = null; // the server's last answer
let draft = null;
let selection = null; // {first, last, anchor}: tokens; `anchor` is the end that stays put when it is extended
let linking = null; // {event, role, aim} while a link waits for its target
let dragging = null; // {from, anchor} while the mouse button is down
let busy = false;
let poll = null;

function draw() {
  drawCommentary(state, draft, selection, linking);
}

// Sessions may take turns on one port, and so share a store.
const storageKey = (text) => `draft ${TOKEN.slice(0, 8)} ${text}`;

// An unfinished correction outlives a reload, a closed tab and a restart of the server.
function edited() {
  linking = null;
  draw();
  const { text, version, spans, links } = draft;
  for (const store of STORES) store.setItem(storageKey(text), JSON.stringify({ version, spans, links }));
}

// Edits are taken up only if nothing was saved since they began: saved work wins over an older draft.
function restoreEdits() {
  const drafts = STORES.map((store) => JSON.parse(store.getItem(storageKey(draft.text))));
  const kept = drafts.find((stored) => stored?.version === draft.version);
  if (kept) Object.assign(draft, kept, { history: [[draft.spans, draft.links]] });
  else forgetEdits(draft.text);
}

function forgetEdits(text) {
  for (const store of STORES) store.removeItem(storageKey(text));
}

async function ask(action, record) {
  const headers = { "Content-Type": "application/json", Authorization: `token ${TOKEN}` };
  const request = { headers, ...(record && { method: "POST", body: JSON.stringify(record) }) };
  try {
    return await (await fetch(`api/${action}`, { ...request, signal: AbortSignal.timeout(GIVE_UP_MS) })).json();
  } catch {
    const advice = `Start the command again with --port ${location.port}, then try again`;
    return { error: `The server does not answer. ${advice}: your edits stay here` };
  }
}

async function send(action, record) {
  if (busy) return;
  busy = document.body.ariaBusy = true;
  const slow = setTimeout(() => showProblem("Waiting for the server. Your edits stay here."), SLOW_MS);
  const answer = await ask(action, record);
  clearTimeout(slow);
  if (answer.state) show(answer.state, ["accept", "skip"].includes(action) && !answer.error && record.text);
  showProblem(answer.error ? `${record ? "Not saved. " : ""}${answer.error}.` : answer.state.warning);
  busy = document.body.ariaBusy = false;
}

function show(next, saved) {
  if (saved) forgetEdits(saved);
  state = next;
  draft = state.offer && new Draft(state.offer);
  if (draft) restoreEdits();
  selection = linking = null;
  $("arguments").style.minHeight = "";
  draw();
  for (const scrolled of [window, $("text")]) scrolled.scrollTo(0, 0);
  watch(state);
}

// Only the progress is redrawn when the model has learned: labels never change under the annotator's hands.
function watch(latest) {
  drawProgress(latest);
  clearTimeout(poll);
  if (!latest.training) return;
  poll = setTimeout(async () => {
    const before = state;
    const answer = await ask("state");
    if (answer.state && state === before) watch(answer.state);
  }, POLL_MS);
}

function select({ first, last }) {
  selection = { first, last, anchor: first };
  draw();
}

function extend(token) {
  const { anchor } = selection;
  selection = { first: Math.min(anchor, token), last: Math.max(anchor, token), anchor };
  draw();
}

function move(step, extending) {
  const within = (token) => Math.max(0, Math.min(draft.tokens.length - 1, token));
  if (linking) {
    const targets = draft.spans.filter((span) => span !== linking.event);
    const from = (linking.aim ?? linking.event).first;
    linking.aim = (step > 0 ? targets.find((s) => s.first > from) : targets.findLast((s) => s.first < from)) ?? linking.aim;
    draw();
  } else if (!selection) {
    select(draft.around(step > 0 ? 0 : draft.tokens.length - 1));
  } else if (extending) {
    extend(within((selection.anchor === selection.first ? selection.last : selection.first) + step));
  } else {
    select(draft.around(within(step > 0 ? selection.last + 1 : selection.first - 1)));
  }
  scrollToCursor(selection, linking);
}

function label(name) {
  if (!selection) return ($("hint").textContent = "First click a word of the commentary, then its label.");
  const links = draft.links.length;
  draft.label(selection, name);
  edited();
  const lost = links - draft.links.length;
  if (lost) $("hint").textContent = `That label cannot keep ${lost > 1 ? `${lost} links` : "its link"}. U undoes it.`;
}

// A key gives its row's first label, and then each of the others in turn.
function cycle(row, step) {
  const current = row.findIndex((button) => button.ariaPressed === "true");
  label(row.at(current < 0 ? Math.min(step, 0) : (current + step) % row.length).dataset.label);
}

function startLink(event, role) {
  if (!isEvent(event)) return ($("hint").textContent = "A link starts from an event: choose one first.");
  linking = { event, role, aim: null };
  select(event);
}

function finishLink(target) {
  if (target?.label && target !== linking.event) draft.link(linking.event, target, linking.role);
  edited();
}

// Undoes an edit or, when there is none, the opening of a past commentary, or else the last accept or skip.
function undo() {
  if (!draft?.history.length && state.offer?.reason === "history") return send("skip", draft.record());
  if (!draft?.history.length) return send("undo", { text: state.last });
  draft.undo();
  edited();
}

// Redoes an edit or, when there is none, the accept or skip that was taken back.
function redo() {
  if (!draft.future.length) return send(state.offer.was === "skipped" ? "skip" : "accept", draft.record());
  draft.redo();
  edited();
}

function nextStatus() {
  const event = selection && draft.spansIn(selection)[0];
  if (!isEvent(event)) return ($("hint").textContent = "Only an event has a status: choose one first.");
  draft.nextStatus(event);
  edited();
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  if (!state || event.altKey || (command && key !== "z")) return;
  if (["enter", " "].includes(key) && event.target.closest("button, summary")) {
    if (event.repeat) event.preventDefault();
    return; // the browser presses what has the focus
  }
  const buttons = [...document.querySelectorAll("[data-key]")].filter((button) => button.dataset.key === key);
  const step = { arrowleft: -1, arrowright: 1 }[key];
  let action;
  if (command) action = () => $(event.shiftKey ? "redo" : "undo").click();
  else if (buttons.length === 1) action = () => buttons[0].click();
  else if (!draft) return;
  else if (buttons.length) action = () => cycle(buttons, event.shiftKey ? -1 : 1);
  else if (step) action = () => move(step, event.shiftKey);
  else if (key === "enter") action = () => (linking ? finishLink(linking.aim) : $("accept").click());
  else if (key === "delete" || key === "backspace") action = () => $("remove").click();
  else if (/^[0-3]$/.test(key)) action = () => startLink(selection && draft.spansIn(selection)[0], `ARG${key}`);
  else if (key === "escape") action = cancel;
  else return;
  event.preventDefault();
  document.activeElement.blur(); // so that Enter accepts again
  if (!busy && (step || !event.repeat)) action(); // a key held down must not accept commentaries unread
}

function cancel() {
  if (!linking) selection = null;
  linking = null;
  draw();
}

function onWordPressed(event) {
  if (!event.target.dataset.token || event.button) return;
  const token = Number(event.target.dataset.token);
  const span = draft.around(token);
  if (linking) return finishLink(span);
  dragging = { from: token };
  if (event.shiftKey && selection) return extend(token);
  const again = selection?.first === span.first && selection.last === span.last; // a second click narrows to the word
  select(again ? { first: token, last: token } : span);
  dragging.anchor = token;
}

function onWordEntered(event) {
  const token = Number(event.target.dataset.token);
  if (!dragging || Number.isNaN(token) || token === dragging.from) return;
  dragging.from = token;
  selection.anchor = dragging.anchor ?? selection.anchor;
  extend(token);
}

function onButton({ id, dataset }) {
  if (id === "undo") return undo();
  if (dataset.past) return send("reopen", { text: dataset.past });
  if (!draft) return;
  if (id === "redo") return redo();
  if (id === "withdraw") return send("undo", { text: draft.text });
  if (id === "status") return nextStatus();
  if (id === "accept") return send("accept", draft.record());
  if (id === "skip") return send("skip", draft.record());
  const event = draft.span(Number(dataset.event));
  if (dataset.role) return startLink(event, dataset.role);
  if (event) return linking ? finishLink(event) : select(event);
  if (dataset.label) return label(dataset.label);
  if (dataset.link) draft.unlink(draft.links[dataset.link]);
  else if (linking) draft.unlink(...draft.links.filter((link) => link.from === linking.event.id && link.role === linking.role));
  else if (selection) draft.unlabel(selection);
  edited();
}

document.addEventListener("keydown", onKey);
document.addEventListener("mouseup", () => (dragging = null));
document.addEventListener("mousedown", (event) => {
  document.activeElement.blur(); // after any click, Enter accepts rather than pressing a button again
  if (event.target.closest("button")) event.preventDefault();
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const twice = event.detail > 1 && (["accept", "skip", "withdraw"].includes(button?.id) || button?.dataset.past); // a double click
  if (button && state && !busy && !twice) onButton(button);
});
$("text").addEventListener("mousedown", (event) => busy || onWordPressed(event));
$("text").addEventListener("mousemove", onWordEntered);
for (const button of labelButtons) {
  button.addEventListener("mouseenter", () => linking || ($("hint").textContent = `${button.title}.`));
}
send("state");
