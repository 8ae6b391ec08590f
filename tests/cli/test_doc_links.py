"""Every link between the pages, and every page that the sources name, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
SOURCES = ("bench", "cli", "cmake", "include", "python", "scripts", "src")


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def exists(file, anchor):
    return file.exists() and (not anchor or anchor in anchors(file))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not exists(*link)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}


def test_paths_that_the_pages_name_exist():
    pattern = rf"`((?:{'|'.join(SOURCES)}|fuzz|tests)/[\w./-]*[a-z])[` ]"
    named = {path for page in PAGES for path in re.findall(pattern, prose(page))}
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_pages_that_the_sources_name_exist():
    files = [file for folder in SOURCES for file in (ROOT / folder).rglob("*") if file.is_file()]
    pattern = r"\b(docs/[\w/-]+\.md)#?([\w-]*)"
    named = {name for file in files for name in re.findall(pattern, file.read_text(errors="replace"))}
    assert named
    assert [(page, anchor) for page, anchor in named if not exists(ROOT / page, anchor)] == []
