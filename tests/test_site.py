"""The site builds, and in a browser with no network it has its formulas, pictures, reference and copy button."""

import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    for module in "zensical", "math_core", "mkdocstrings":
        pytest.importorskip(module, reason="needs the docs extra")
    out = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, ROOT / "docs/build_site.py", "--out", out], check=True)
    return out


@pytest.fixture(scope="module")
def tab(site):
    """A page that reaches the site alone. `tab.faults` has each other request, each missing file and each error."""
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs a browser: no chromium on PATH")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home, faults = f"http://127.0.0.1:{server.server_port}/", []
    with server, api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_context(base_url=home, permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.route(
            lambda url: not url.startswith(home), lambda route: faults.append(route.request.url) or route.abort()
        )
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.faults = faults
        yield page
        server.shutdown()


def test_the_reference_has_every_public_name(site):
    anchors = set(re.findall(r'<h\d id="([\w.]+)"', (site / "api.html").read_text(encoding="utf-8")))
    packages = [".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("minicomm/**/__init__.py")]
    names = {f"{package}.{name}" for package in packages for name in getattr(import_module(package), "__all__", [])}
    assert "minicomm.Methods" in names and not names - anchors


def test_every_page_is_whole_with_no_network(tab):
    formulas = 0
    for page in sorted(ROOT.glob("docs/**/*.md")):
        tab.goto(page.relative_to(ROOT / "docs").with_suffix(".html").as_posix().replace("README", "index"))
        formulas += tab.locator("article math").count()
        tab.eval_on_selector_all("article :is(pre, code, math)", "all => all.forEach(each => each.remove())")
        assert not re.search(r"\$\$|\\[a-z]{2}|```", tab.text_content("article")), f"raw markup in {page.name}"
    assert formulas > 100 and not tab.faults


def test_the_copy_button_takes_the_command_without_its_prompt_or_output(tab):
    tab.goto("exercises.html")
    block = tab.locator(".highlight", has_text="$ minicomm exercise check mine/viterbi.py")
    block.locator("button").click()
    assert tab.evaluate("navigator.clipboard.readText()") == "minicomm exercise check mine/viterbi.py"
