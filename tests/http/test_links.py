"""The links and pictures of the README and the manual."""

import re

import pytest

from support.server import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    """As GitHub names headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and anchor of each link or picture inside the project."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    parts = [target.partition("#") for target in targets if not re.match(r"\w+:", target)]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in parts]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_exists(page):
    assert not [(path, anchor) for path, anchor in links_of(page)
                if not path.exists() or anchor and anchor not in anchors_of(path)]


def test_the_readme_lists_every_page():
    assert set((ROOT / "docs").glob("*.md")) <= {path for path, _ in links_of(ROOT / "README.md")}


def test_the_gallery_is_small_and_all_of_it_is_shown():
    pictures = set((ROOT / "docs/gallery").iterdir())
    assert pictures <= {path for page in PAGES for path, _ in links_of(page)}
    assert sum(path.stat().st_size for path in pictures) < 2_000_000
