"""The page in a real Chromium, at the width of a phone."""

import shutil

import pytest

from minicomm.cli import main
from minicomm.files.samples import sample_path


@pytest.mark.slow
def test_the_list_leads_to_a_match_and_a_fact_to_its_line_whatever_the_filter(tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs a browser: no chromium on PATH")
    assert main(["soccer", "sheet", str(sample_path("soccer/en.jsonl")), "--html", str(tmp_path / "a.html")]) == 0
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 360, "height": 720})
        page.goto((tmp_path / "a.html").as_uri())
        assert page.locator(".index a:visible").count() == 3 and not page.locator("section:visible").count()
        page.click(".index a")
        line = page.get_attribute("#m0 td a", "href")
        concerned = page.get_attribute(line, "class").split()
        page.select_option("#m0 select", next(f"n{i}" for i in range(99) if f"n{i}" not in concerned))
        assert not page.is_visible(line)
        page.click("#m0 td a")
        assert page.is_visible(line) and page.locator("section:visible").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 360
