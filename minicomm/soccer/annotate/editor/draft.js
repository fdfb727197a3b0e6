// One commentary while it is being corrected. A span is a run of tokens, `first` to `last`; spans never overlap.

const STATUSES = ["happened", "denied", "wished", "disallowed", "recalled"];
const ENTITIES = ["Player", "Team", "Referee", "Coach"];

export const isEvent = (span) => Boolean(span) && !ENTITIES.includes(span.label);

export class Draft {
  constructor(offer) {
    this.text = offer.text;
    this.version = offer.version; // of the saved labels that these edits began from
    this.tokens = offer.tokens;
    this.characters = Array.from(offer.text); // offsets count code points, where a string's indices count UTF-16 units
    this.spans = offer.entities.map((entity) => ({
      id: entity.id,
      label: entity.label,
      status: entity.status ?? "happened",
      first: this.tokens.findIndex(([, end]) => end > entity.start_offset),
      last: this.tokens.findLastIndex(([start]) => start < entity.end_offset),
    }));
    this.links = offer.relations.map((link) => ({ from: link.from_id, to: link.to_id, role: link.type }));
    this.history = [];
    this.future = []; // what was undone
  }

  // The text from token `first` to token `last`.
  words({ first, last }) {
    return this.characters.slice(this.tokens[first][0], this.tokens[last][1]).join("");
  }

  // What stands before a token, or after the last, and is no token itself: spaces, emoji, an opening minute.
  gapBefore(token) {
    return this.characters.slice(this.tokens[token - 1]?.[1] ?? 0, this.tokens[token]?.[0]).join("");
  }

  span(id) {
    return this.spans.find((span) => span.id === id);
  }

  spansIn({ first, last }) {
    return this.spans.filter((span) => span.first <= last && first <= span.last);
  }

  // The span that holds this token, or else the token alone.
  around(token) {
    const alone = { first: token, last: token };
    return this.spansIn(alone)[0] ?? alone;
  }

  // The new span replaces those that it touches, and takes over their links.
  label({ first, last }, label) {
    const replaced = this.spansIn({ first, last }).map((span) => span.id);
    const status = (isEvent({ label }) && this.span(replaced[0])?.status) || "happened";
    const id = Math.max(-1, ...this.spans.map((span) => span.id)) + 1;
    const moved = (end) => (replaced.includes(end) ? id : end);
    this.#change(
      [...this.spans.filter((span) => !replaced.includes(span.id)), { id, label, status, first, last }],
      this.links.map(({ from, to, role }) => ({ from: moved(from), to: moved(to), role })),
    );
  }

  unlabel(range) {
    const removed = this.spansIn(range);
    if (removed.length) this.#change(this.spans.filter((span) => !removed.includes(span)), this.links);
  }

  link(event, target, role) {
    this.#change(this.spans, [...this.links, { from: event.id, to: target.id, role }]);
  }

  unlink(...links) {
    if (links.length) this.#change(this.spans, this.links.filter((link) => !links.includes(link)));
  }

  nextStatus(event) {
    const status = STATUSES[(STATUSES.indexOf(event.status) + 1) % STATUSES.length];
    this.#change(this.spans.map((span) => (span === event ? { ...span, status } : span)), this.links);
  }

  undo() {
    this.future.push([this.spans, this.links]);
    [this.spans, this.links] = this.history.pop();
  }

  redo() {
    this.history.push([this.spans, this.links]);
    [this.spans, this.links] = this.future.pop();
  }

  // Keeps the links that still run from an event to another span, and of two between the same spans the later.
  #change(spans, links) {
    this.history.push([this.spans, this.links]);
    this.future = [];
    this.spans = spans.toSorted((a, b) => a.first - b.first);
    const valid = links.filter(({ from, to }) => from !== to && isEvent(this.span(from)) && this.span(to));
    this.links = [...new Map(valid.map((link) => [`${link.from} ${link.to}`, link])).values()];
  }

  // The commentary as a line of the corpus.
  record() {
    return {
      text: this.text,
      version: this.version,
      entities: this.spans.map(({ id, label, status, first, last }) => ({
        id,
        label,
        status,
        start_offset: this.tokens[first][0],
        end_offset: this.tokens[last][1],
      })),
      relations: this.links.map(({ from, to, role }, id) => ({ id, from_id: from, to_id: to, type: role })),
    };
  }
}
