"""The page in a real Chromium, used as a person would use it."""

import errno
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from minicomm.files.samples import sample_path
from minicomm.soccer.corpus import read_corpus
from minicomm.soccer.tagging.extractor import shipped_extractor

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def context():
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("needs Playwright: pip install playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("needs a browser: no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_context()


class Tab:
    def __init__(self, context, server):
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(server.url)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        self.settle()

    def word(self, text):
        return self.page.locator(".word").get_by_text(text, exact=True)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def reload(self):
        self.page.reload()
        self.settle()

    def open_past(self, index):
        self.page.locator("#history button").nth(index).click()
        self.settle()

    def words(self):
        return self.page.locator(".word").all_text_contents()

    def boxes(self, selector):
        """Where each element is in the window, to the pixel."""
        script = "all => all.map(e => e.getBoundingClientRect()).map(r => [r.x, r.y, r.width, r.height])"
        return self.page.locator(selector).evaluate_all(script)

    def labels(self):
        pieces = self.page.locator(".piece[data-label]")
        return dict(pieces.evaluate_all("all => all.map(p => [p.firstChild.textContent, p.dataset.label])"))


@pytest.fixture
def open_tab(context):
    tabs = []
    yield lambda server: tabs.append(Tab(context, server)) or tabs[-1]
    for tab in tabs:
        tab.page.close()
        assert not tab.errors


def saved(folder):
    """The labels and links of the last commentary in the corpus, by their words."""
    last = read_corpus(folder / "corpus.jsonl")[-1]
    words = [last.words(span) for span in last.spans]
    links = {(words[link.event], link.role, words[link.argument]) for link in last.links}
    return dict(zip(words, (span.label for span in last.spans))), links


def test_correcting_by_mouse_among_emoji_accents_and_markup(serve, open_tab, tmp_path):
    text = "45'+2 🔥🔥 De Nicolo\u0300 apre <script>alert(1)</script> dall’area per Galli 😀"
    tab = open_tab(serve(text))
    assert tab.text("#text") == text and "<i>A-B</i>" in tab.text("#source")
    assert tab.page.locator("main script, main i").count() == 0
    tab.word("De").hover()
    tab.page.mouse.down()
    tab.word("Nicolo\u0300").hover()
    tab.page.mouse.up()
    tab.page.click("button[data-label=Player]")
    for word, label in ("apre", "Kick.Pass"), ("Galli", "Player"), ("area", "Team"):
        tab.word(word).click()
        tab.page.click(f"#palette [data-label='{label}']")
    for role, word in ("ARG0", "De"), ("ARG1", "area"), ("ARG2", "Galli"), ("ARG3", "per"):
        tab.page.click(f"button[data-role={role}]")
        tab.word(word).click()
    tab.page.locator("button.link", has_text="area").click()
    tab.word("area").click()
    tab.page.click("#remove")
    tab.press("Enter")
    assert saved(tmp_path) == (
        {"De Nicolo\u0300": "Player", "apre": "Kick.Pass", "Galli": "Player"},
        {("apre", "ARG0", "De Nicolo\u0300"), ("apre", "ARG2", "Galli")},
    )
    assert "Nothing is left" in tab.text("#text")


def test_correcting_by_keys_alone_then_the_queue_skip_and_undo(serve, open_tab, tmp_path):
    tab = open_tab(serve("Di Lena tira alto", "Di Lena tira fuori", "Di Lena tira piano"))
    tab.press("ArrowRight Shift+ArrowRight p ArrowRight k k k Shift+K 0 ArrowLeft Enter ArrowRight g u Enter")
    labels = {"Di Lena": "Player", "tira": "Kick.Shot"}
    assert saved(tmp_path) == (labels, {("tira", "ARG0", "Di Lena")})
    assert "“tira” wrong" in tab.text("#why") and tab.text("#f1") == "0.00"
    tab.press("s")
    assert "1 skipped · 1 left" in tab.text("#counts")
    tab.press("u")
    tab.press("Control+z")
    assert tab.labels() == labels and tab.text("#accepted") == "0"
    tab.press("ArrowRight Delete Enter")
    assert saved(tmp_path) == ({"tira": "Kick.Shot"}, set())


def test_edits_outlive_a_reload_a_full_disk_and_a_lost_server(serve, open_tab, tmp_path, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    server = serve("Neri apre per Galli", start=shipped_extractor("it"))
    tab, second = open_tab(server), open_tab(server)
    assert tab.labels() == {"Neri": "Player", "apre": "Kick.Pass", "Galli": "Player"}
    tab.press("ArrowRight c")
    tab.page.reload()
    tab.settle()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        tab.press("Enter")
    assert "Not saved" in tab.text("#problem") and "No space left" in tab.text("#problem")
    tab.page.route("**/api/accept", lambda route: route.abort())
    tab.press("Enter")
    tab.page.unroute("**/api/accept")
    assert "does not answer" in tab.text("#problem")
    tab.press("Enter")
    assert tab.page.locator("#problem").is_hidden()
    second.press("Enter")
    assert "another tab" in second.text("#problem") and second.text("#accepted") == "1"
    assert saved(tmp_path)[0] == {"Neri": "Coach", "apre": "Kick.Pass", "Galli": "Player"}


LINES = [f"{name} tira" for name in ("Neri", "Galli", "Conti", "Bassi", "Riva", "Sala")]


def test_the_queue_shows_the_words_that_wait(open_tab, serve):
    tab = open_tab(serve("Neri tira e segna", "Galli tira e segna"))
    tab.press("ArrowLeft g ArrowLeft ArrowLeft k Enter")
    assert "“tira” wrong" in tab.text("#why") and tab.text("#queue") == "segna0.00"


def test_a_skip_keeps_the_edits_and_redo_skips_again(context, serve):
    tab = Tab(context, server := serve(*LINES))
    tab.press("ArrowLeft g s")
    tab.press("u")
    assert tab.labels() == {"tira": "Goal"} and "skipped" in tab.text("#why")
    tab.press("y")
    assert (server.session.state()["accepted"], server.session.state()["skipped"]) == (0, 1)


def test_any_past_commentary_can_be_corrected_and_the_later_ones_stand(context, serve, tmp_path):
    tab = Tab(context, serve(*LINES))
    for _ in range(5):
        tab.press("Enter")
    first, *later = read_corpus(tmp_path / "corpus.jsonl")
    tab.page.locator("#history button").last.click()
    tab.settle()
    tab.press("ArrowLeft g w u y Enter")
    last, *rest = read_corpus(tmp_path / "corpus.jsonl")
    assert rest == later and last.text == first.text
    assert [(span.label, span.status) for span in last.events] == [("Goal", "denied")]


def test_enter_presses_the_focused_button_or_else_accepts_and_a_double_click_accepts_once(open_tab, serve):
    tab = open_tab(server := serve(*LINES))
    tab.page.focus("#accept")
    tab.press("Tab Enter")
    assert (server.session.state()["accepted"], server.session.state()["skipped"]) == (0, 1)
    tab.press("ArrowLeft g Enter")
    tab.page.locator("#accept").dblclick(delay=120)
    tab.settle()
    assert (server.session.state()["accepted"], server.session.state()["skipped"]) == (2, 1)


def test_keys_remove_a_link_and_a_label_that_drops_one_says_so(context, serve):
    tab = Tab(context, serve("Neri tira"))
    tab.press("ArrowRight p ArrowRight g 0 ArrowLeft Enter")
    assert tab.page.locator(".link").count() == 1
    tab.press("0 x")
    assert tab.page.locator(".link").count() == 0 and tab.labels() == {"Neri": "Player", "tira": "Goal"}
    tab.press("u t")
    assert "cannot keep its link" in tab.text("#hint")


def test_a_phone_scrolls_to_the_cursor_and_never_sideways(context, serve):
    tab = Tab(context, serve("Neri tira " * 300 + "fuori", start=shipped_extractor("it")))
    tab.page.set_viewport_size({"width": 390, "height": 700})
    tab.press("ArrowLeft")
    assert 0 < tab.word("fuori").bounding_box()["y"] < 700
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_page_says_when_the_server_hangs_and_on_which_port_to_restart(context, serve):
    tab, held = Tab(context, server := serve(*LINES)), []
    tab.page.route("**/api/accept", lambda route: held.append(route))
    tab.page.keyboard.press("Enter")
    tab.page.get_by_text("Waiting for the server").wait_for()
    held[0].abort()
    tab.settle()
    assert f"--port {server.server_address[1]}" in tab.text("#problem")


def test_the_end_of_the_pool_gives_the_next_commands_and_lines_left_out_are_named(open_tab, serve):
    tab = open_tab(serve("Finisce 1-0", "Finisce 2-0", "⚽", "FINISCE  1-0"))
    tab.press("Enter")
    tab.press("Enter")
    assert "minicomm soccer train" in tab.text("#text") and tab.text("#accepted") == "2"
    tab.page.click("summary")
    named = tab.page.locator("#dropped li:visible").all_text_contents()
    assert named == ["No. 3 has no words: ⚽", "No. 4 repeats no. 1: FINISCE  1-0"]


def test_a_pool_in_another_language_is_pointed_out(open_tab, serve):
    with pytest.warns(UserWarning, match="looks like language 'en'"):
        tab = open_tab(serve("Smith finds the winger with a long pass", "The shot goes over the bar"))
    assert tab.page.locator("#notice").is_visible() and "'en'" in tab.text("#notice")


@pytest.mark.parametrize("way_back", ["history", "undo", "no reload"])
def test_saved_work_wins_over_an_older_draft(open_tab, serve, tmp_path, way_back):
    server = serve(*LINES)
    first, second = open_tab(server), open_tab(server)
    first.press("ArrowLeft g")
    second.press("ArrowLeft k Enter")
    if way_back == "no reload":  # the same commentary is the session's offer again, but with newer labels
        second.open_past(0)
    else:
        first.reload()
        first.open_past(0) if way_back == "history" else first.press("u")
        assert first.labels() == {"tira": "Kick.Pass"}
    first.press("Enter")
    assert saved(tmp_path)[0] == {"tira": "Kick.Pass"}
    assert first.page.locator("#problem").is_visible() == (way_back == "no reload")


def test_a_look_into_the_history_changes_nothing(open_tab, serve, tmp_path):
    tab = open_tab(server := serve(*LINES))
    for _ in range(4):
        tab.press("ArrowLeft g Enter")
        server.session.wait()
    tab.press("ArrowRight c")

    def all_that_is_kept():
        return [(tmp_path / name).read_bytes() for name in ("corpus.jsonl", "journal.jsonl")], tab.text("#f1")

    before, waiting = all_that_is_kept(), (tab.words(), tab.labels())
    for leave in "Enter", "s", "u":
        tab.open_past(3)
        assert all_that_is_kept() == before and tab.words() != waiting[0]
        tab.press(leave)
        assert all_that_is_kept() == before and (tab.words(), tab.labels()) == waiting
    tab.open_past(3)
    tab.page.click("#withdraw")
    tab.settle()
    assert len(read_corpus(tmp_path / "corpus.jsonl")) == 3 and tab.labels() == {"tira": "Goal"}


def test_a_journal_cut_after_a_history_fix_is_refused(open_tab, serve, tmp_path):
    tab = open_tab(server := serve(*LINES))
    tab.press("ArrowLeft g Enter")
    journal = (tmp_path / "journal.jsonl").read_bytes()
    tab.open_past(0)
    tab.press("ArrowLeft n Enter")
    (tmp_path / "journal.jsonl").write_bytes(journal)
    with pytest.raises(ValueError, match="the journal lacks 1 of"):
        serve(*LINES, port=server.server_address[1])
    assert saved(tmp_path)[0] == {"tira": "NoBall"}


@pytest.mark.parametrize("past", [False, True])
def test_after_a_restart_the_same_commentary_returns_with_its_edits(open_tab, serve, past):
    texts = [commentary.text for commentary in read_corpus(sample_path("soccer/it_test.jsonl"))[:40]]
    tab = open_tab(server := serve(*texts, strategy="default"))
    for _ in range(4):
        tab.press("ArrowRight g Enter")
    if past:
        tab.open_past(2)
    tab.press("ArrowLeft r")
    before = tab.words(), tab.labels()
    server = serve(*texts[::-1], strategy="default", port=server.server_address[1])
    tab.reload()
    new = open_tab(server)
    assert (tab.words(), tab.labels()) == (new.words(), new.labels()) == before


def test_a_link_on_another_site_opens_the_editor_and_only_with_the_token(context, serve):
    server, heard = serve(*LINES), []

    class Notebook(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(str(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<a href="{server.url}">editor</a>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Notebook) as other, context.new_page() as page:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        for host in "localhost", "127.0.0.1":
            page.goto(f"http://{host}:{other.server_port}/")
            page.click("a")
            page.locator(".word").first.wait_for()
        other.shutdown()
        assert page.goto(server.url.partition("?")[0]).status == 403 and "lacks the session's token" in page.content()
    assert server.session.decisions.token not in "".join(heard) and not context.cookies()


@pytest.mark.parametrize("size", [(1280, 720), (1060, 800), (800, 1000), (390, 1400)], ids=str)
def test_nothing_moves_under_a_mouse_at_fixed_coordinates(open_tab, serve, size):
    tab = open_tab(serve("Neri va e tira, " * 12 + "fuori", "Galli tira"))
    tab.page.set_viewport_size(dict(zip(("width", "height"), size)))
    fixed = ".actions button, #palette button, #history"
    buttons, words = tab.boxes(fixed), tab.boxes(".word")

    def click(x, y, width, height):
        tab.page.mouse.click(x + width / 2, y + height / 2)

    labels = tab.page.locator("#palette [data-label]").evaluate_all("all => all.map(b => b.dataset.label)")
    second = tab.words()[1]
    click(*words[1])
    for label, box in zip(labels, tab.boxes("#palette [data-label]"), strict=True):
        click(*box)
        assert tab.labels() == {second: label} and tab.boxes(fixed) == buttons
    assert [pytest.approx(box, abs=0.5) for box in words] == tab.boxes(".word")
    click(*buttons[0])
    tab.settle()
    assert tab.text("#accepted") == "1" and tab.boxes(fixed) == buttons


def test_on_a_long_commentary_a_failure_is_in_view_and_the_next_starts_at_the_top(open_tab, serve):
    tab = open_tab(serve(*(f"{name} tira " * 300 + "fuori" for name in ("Neri", "Galli"))))
    tab.page.set_viewport_size({"width": 1280, "height": 400})
    tab.press("ArrowLeft g")
    tab.page.evaluate("scrollTo(0, 10000)")
    buttons = tab.boxes("button")
    tab.page.route("**/api/accept", lambda route: route.abort(), times=1)
    tab.press("Enter")
    [(_, top, _, height)] = tab.boxes("#problem")
    assert "Not saved" in tab.text("#problem") and 0 <= top < top + height < 400 and tab.boxes("button") == buttons
    tab.press("Enter")
    assert 0 < tab.boxes("#text")[0][1] < tab.boxes(".word")[0][1] < 150
