// Draws the page. Whatever comes from a commentary enters it as a text node, never as markup.

import { isEvent } from "./draft.js";

export const $ = (id) => document.getElementById(id);
export const labelButtons = [...document.querySelectorAll("#palette [data-label]")];
const roleHeadings = [...document.querySelectorAll("th[data-role]")];

const buttonOf = (label) => labelButtons.find((button) => button.dataset.label === label);
const nameOf = (label) => buttonOf(label)?.firstChild.data.trim() ?? label;
const number = (count) => count.toLocaleString("en");

function element(tag, classes, data, ...children) {
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  Object.assign(made.dataset, data);
  made.append(...children);
  return made;
}

export function showProblem(message) {
  $("problem").hidden = !message;
  $("problem").textContent = message ?? "";
}

export function drawProgress(state) {
  $("accepted").textContent = number(state.accepted);
  $("counts").textContent = `· ${number(state.skipped)} skipped · ${number(state.left)} left`;
  Object.assign($("batch"), { max: state.batch.size, value: state.batch.done });
  $("model").textContent = state.training ? "learning…" : `learns again in ${state.batch.size - state.batch.done}`;
  const { curve, over } = state.f1;
  $("f1").textContent = curve.at(-1)?.toFixed(2) ?? "–";
  $("f1-over").textContent = curve.length ? `on the last ${over}` : "";
  const points = curve.map((f1, i) => `${(100 * i) / (curve.length - 1 || 1)},${24 - 24 * f1}`);
  $("f1-line").setAttribute("points", points.join(" "));
  const entry = ([word, confidence]) => element("li", [], {}, word, element("small", [], {}, confidence.toFixed(2)));
  $("queue").replaceChildren(...state.queue.map(entry));
  $("corpus").textContent = state.corpus;
  $("notice").hidden = !state.notice;
  $("notice").textContent = `Check --language: ${state.notice}.`;
  drawDropped(state.dropped);
}

function drawDropped({ count, first }) {
  const entry = ([place, text, why]) => element("li", [], {}, element("b", [], {}, `No. ${place} ${why}: `), text);
  const more = count > first.length ? [element("li", [], {}, `and ${number(count - first.length)} more`)] : [];
  $("dropped").hidden = !count;
  $("dropped-count").textContent = number(count);
  $("dropped-lines").replaceChildren(...first.map(entry), ...more);
}

// Only keys scroll: under a pointer, nothing moves.
export function scrollToCursor(selection, linking) {
  const cursor = selection.anchor === selection.first ? selection.last : selection.first;
  $("text").querySelector(linking ? ".aimed" : `.word[data-token="${cursor}"]`)?.scrollIntoView({ block: "nearest" });
}

export function drawCommentary(state, draft, selection, linking) {
  const { offer } = state;
  const spans = draft?.spans ?? [];
  const chosen = spans.find((span) => span.first === selection?.first && span.last === selection.last);
  $("why").textContent = offer ? why(offer, draft) : "";
  $("source").textContent = [offer?.match, offer?.minute && `minute ${offer.minute}`].filter(Boolean).join(" · ");
  $("text").lang = state.language;
  $("text").classList.toggle("linking", Boolean(linking));
  $("text").replaceChildren(...(offer ? pieces(draft, offer.triggers, selection, chosen, linking) : [finished(state)]));
  $("links").replaceChildren(...spans.filter(isEvent).map((event) => linkRow(draft, event, chosen, linking)));
  $("arguments").style.minHeight = `${$("arguments").offsetHeight}px`; // a page that got shorter would scroll
  $("hint").textContent = offer ? hint(draft, selection, chosen, linking) : "";
  $("accept").disabled = $("skip").disabled = !offer;
  $("undo").disabled = !draft?.history.length && state.last === null;
  $("redo").disabled = !draft?.future.length && offer?.reason !== "undo";
  $("skip").firstChild.data = offer?.reason === "history" ? "Back " : "Skip ";
  $("withdraw").hidden = !(offer?.reason === "history" && offer.was === "accepted");
  $("history").replaceChildren(...state.history.map((entry) => past(entry, offer)));
  $("palette").hidden = $("arguments").hidden = !offer;
  for (const button of labelButtons) button.ariaPressed = button.dataset.label === chosen?.label;
}

function past([text, accepted], offer) {
  const button = element("button", [!accepted && "skipped"], { past: text }, accepted ? "" : "Skipped: ", text);
  return element("li", [], {}, Object.assign(button, { ariaCurrent: text === offer?.text }));
}

function why({ reason, was, triggers: [token] }, draft) {
  const word = token === undefined ? "" : draft.words({ first: token, last: token });
  if (reason === "history") return `From the history. It stays ${was}, as it was saved, unless you accept a new version.`;
  if (reason === "undo") return `Taken back, as you left it. You had ${was} it; Redo does so again.`;
  if (reason === "error-queue") return `Chosen because the model got “${word}” wrong before.`;
  if (reason === "uncertainty") return `Chosen because the model is least certain of it, above all of “${word}”.`;
  return "Chosen at random.";
}

function finished(state) {
  const model = state.corpus.replace(/corpus\.jsonl$/, "model.npz");
  const train = `minicomm soccer train "${state.corpus}" --language ${state.language} --out "${model}"`;
  const commands = [train, `minicomm soccer sheet MATCH.txt --model "${model}"`].map((line) => element("pre", [], {}, line));
  const words = `Nothing is left in the pool. Your corpus is ${state.corpus}. To make a model of it, and use that:`;
  return element("div", [], {}, element("p", [], {}, words), ...commands);
}

function hint(draft, selection, chosen, linking) {
  if (linking) {
    const meaning = roleHeadings.find((heading) => heading.dataset.role === linking.role).lastChild.textContent;
    return `“${draft.words(linking.event)}”: ${meaning}? Click a labelled word, or use ← → and Enter. X removes this link; Esc cancels.`;
  }
  if (chosen) return `${nameOf(chosen.label)}. ${buttonOf(chosen.label)?.title ?? "Choose a subcategory"}.`;
  if (selection) return "Now click its label below, or press the label’s key.";
  return "To fix a label, click the word and then the right label. Accept when all is right.";
}

// The commentary, as a piece for each span and for each other token.
function pieces(draft, triggers, selection, chosen, linking) {
  const holds = (range, token) => range && range.first <= token && token <= range.last;
  const word = (token) => {
    const marks = [holds(selection, token) && "selected", holds(linking?.aim, token) && "aimed"];
    const text = draft.words({ first: token, last: token });
    return element("span", ["word", ...marks, triggers.includes(token) && "trigger"], { token }, text);
  };
  const line = [];
  for (let token = 0; token < draft.tokens.length; ) {
    const span = draft.around(token);
    line.push(gap(draft, token));
    const words = element("span", ["words"], {}, word(token));
    while (++token <= span.last) words.append(draft.gapBefore(token), word(token));
    line.push(piece(draft, span, words, chosen));
  }
  return [...line, gap(draft, draft.tokens.length)];
}

function gap(draft, token) {
  return element("span", ["gap"], {}, draft.gapBefore(token));
}

// Under a span stands its label. Over it stand its status and, if it is an argument of the chosen event, its role.
function piece(draft, span, words, chosen) {
  if (!span.label) return element("span", ["piece"], {}, words);
  const links = draft.links.filter((link) => link.from === chosen?.id && link.to === span.id);
  const roles = links.map((link) => element("b", [], {}, link.role.at(-1)));
  const caption = element("small", [], { token: span.first }, nameOf(span.label));
  const marks = element("sup", [], { token: span.first }, ...roles, span.status === "happened" ? "" : span.status);
  return element("span", ["piece", isEvent(span) && "event"], { label: span.label }, words, caption, marks);
}

function linkRow(draft, event, chosen, linking) {
  const name = element("button", [], { label: event.label, event: event.id }, draft.words(event));
  name.ariaPressed = event === chosen;
  const cells = roleHeadings.map(({ dataset: { role } }) => {
    const links = draft.links.filter((link) => link.from === event.id && link.role === role).map((link) => {
      const button = element("button", ["link"], { link: draft.links.indexOf(link) }, draft.words(draft.span(link.to)));
      return Object.assign(button, { title: "Remove this link" });
    });
    const add = element("button", ["add"], { event: event.id, role }, "+");
    Object.assign(add, { title: `Add ${role}`, ariaPressed: linking?.event === event && linking.role === role });
    return element("td", [], {}, element("div", [], {}, add, ...links));
  });
  return element("tr", [], {}, element("td", [], {}, name), ...cells);
}
