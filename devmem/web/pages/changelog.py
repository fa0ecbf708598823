"""The changelog, in pages of about equal length."""

from devmem.web.contents import Contents
from devmem.web.paging import Pager, Routes, paginate
from devmem.web.templating import page

_LINES = 200


def changelog_routes(site: Contents) -> Routes:
    parts = _cut(site.edition.changelog)

    def make(pager: Pager) -> str:
        return page("changelog", site, markdown=parts[pager.number - 1], pager=pager)

    return paginate("changelog/index", parts, 1, make)


def _cut(markdown: str) -> list[str]:
    """Before a release or an entry. A page that begins inside a release repeats its headings."""
    parts: list[list[str]] = [[]]
    headings: list[str] = []
    for line in markdown.split("\n"):
        is_release = line.startswith("## ")
        is_between_entries = line.startswith("- ") and any(parts[-1][-1:])
        if len(parts[-1]) >= _LINES and (is_release or is_between_entries):
            parts.append([] if is_release else headings.copy())
        if is_release:
            headings = [line]
        elif line.startswith("### "):
            headings[1:] = [line]
        parts[-1].append(line)
    return ["\n".join(lines) for lines in parts]
