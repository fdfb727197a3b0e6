"""The soccer paper end to end: the commentaries of unseen matches become events, players, links and a timeline."""

from minicomm.figures.canvas import panels
from minicomm.figures.soccer import draw_commentary
from minicomm.files.samples import sample_path
from minicomm.soccer import evaluate, read_corpus, shipped_extractor
from minicomm.soccer.report.page import COLOURS, render_page, timeline_places
from minicomm.soccer.schema import CATEGORIES

EXAMPLES = {
    "it": "Bassani salta Fabbrini e crossa per Galli: il colpo di testa è parato dal portiere del Vallerenza.",
    "en": "Marlby slips a pass through to Dunmow, who is fouled by Quill. The referee books the defender.",
}

truth = read_corpus(sample_path("soccer/it_test.jsonl"))  # the shipped model has not learned from these matches
found = shipped_extractor("it").extract(truth)
scores = evaluate(truth, found)
page = render_page(found, "Four invented matches")

title = "Soccer commentaries to events (model-written text, invented players)"
figure, (*lines, timeline) = panels(title, 3, 1, (11.5, 2.2))
for panel, (language, text) in zip(lines, EXAMPLES.items()):
    draw_commentary(panel, shipped_extractor(language).extract([text])[0])

match = [i for i, commentary in enumerate(truth) if commentary.match == truth[0].match]
minutes, unit = timeline_places([truth[i] for i in match])
for lane, category in enumerate(CATEGORIES):
    true, ours = (
        [minute for i, minute in zip(match, minutes) for span in side[i].events if span.category == category]
        for side in (truth, found)
    )
    timeline.plot(true, [lane] * len(true), "ko", markerfacecolor="none", markersize=9, markeredgewidth=0.6)
    timeline.plot(ours, [lane] * len(ours), "o", color=COLOURS[category], markersize=5)
timeline.set(title=f"{truth[0].match}: true events (rings) and those found (dots)", xlabel=unit, ylim=(5.6, -0.6))
timeline.set_yticks(range(len(CATEGORIES)), CATEGORIES)

results = {f"F1 of {layer}": getattr(scores, layer).score().f1 for layer in ("events", "entities", "links")}
