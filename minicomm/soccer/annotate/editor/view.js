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
  $("dropped").textContent = state.dropped ? `Left out of the pool, as repeats or for having no words: ${number(state.dropped)}.` : "";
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
  $("arguments").hidden = !$("links").children.length;
  $("hint").textContent = offer ? hint(draft, selection, chosen, linking) : "";
  $("accept").disabled = $("skip").disabled = !offer;
  $("undo").disabled = !draft?.history.length && state.last === null;
  $("redo").disabled = !draft?.future.length && !offer?.was;
  $("history").replaceChildren(...state.history.map(past));
  $("text").querySelector(".aimed")?.scrollIntoView({ block: "nearest" });
  const cursor = selection?.anchor === selection?.first ? selection?.last : selection?.first;
  if (selection && !linking) $("text").querySelector(`.word[data-token="${cursor}"]`).scrollIntoView({ block: "nearest" });
  $("palette").hidden = !offer;
  for (const button of labelButtons) button.ariaPressed = button.dataset.label === chosen?.label;
}

function past([text, accepted]) {
  return element("li", [], {}, element("button", [!accepted && "skipped"], { past: text }, accepted ? "" : "Skipped: ", text));
}

function why({ reason, was, triggers: [token] }, draft) {
  const word = token === undefined ? "" : draft.words({ first: token, last: token });
  if (reason === "undo") return `Taken back, as you left it. You had ${was} it; Redo does so again.`;
  if (reason === "error-queue") return `Chosen because the model got “${word}” wrong before.`;
  if (reason === "uncertainty") return `Chosen because the model doubts it most, above all “${word}”.`;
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

// The commentary, as a piece for each span and for each other token. Pieces that touch stay on one line.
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
    if (!token || draft.gapBefore(token)) line.push(gap(draft, token), element("span", ["touching"], {}));
    const words = element("span", ["words"], {}, word(token));
    while (++token <= span.last) words.append(draft.gapBefore(token), word(token));
    line.at(-1).append(piece(draft, span, words, chosen));
  }
  return [...line, gap(draft, draft.tokens.length)];
}

function gap(draft, token) {
  return element("span", ["gap"], {}, draft.gapBefore(token));
}

// Under a span stand its label and, if it is an argument of the chosen event, its role.
function piece(draft, span, words, chosen) {
  if (!span.label) return element("span", ["piece"], {}, words, element("small", [], {}));
  const links = draft.links.filter((link) => link.from === chosen?.id && link.to === span.id);
  const roles = links.map((link) => element("b", [], {}, link.role.at(-1)));
  const caption = element("small", [], { token: span.first }, nameOf(span.label), span.status === "happened" ? "" : ` (${span.status})`, ...roles);
  return element("span", ["piece", isEvent(span) && "event"], { label: span.label }, words, caption);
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
    return element("td", [], {}, ...links, add);
  });
  return element("tr", [], {}, element("td", [], {}, name), ...cells);
}
