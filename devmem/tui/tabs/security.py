"""The latest audit. No secret is ever shown."""

import re
from functools import cache

from msgspec.structs import asdict, replace

from devmem.app.browsing.files import all_files
from devmem.app.memory.auditing import Finding, audit
from devmem.app.memory.library import consult
from devmem.tui.tabs.files import file_detail
from devmem.tui.tabs.tab import Tab
from devmem.tui.views import Detail, Facet, Listing, Row

Item = tuple[str, Finding]
_LINES = re.compile(r":(\d+)(?:-\d+)?$")
_ADVICE = (
    "The audit found no secret, and no malformed, duplicate, stale or poor source.\n\n"
    "`/audit` runs it again."
)


class SecurityTab(Tab[Item]):
    title = "Security"
    hint = "Filter findings"

    def expire(self) -> None:
        self.kept = cache(lambda: asdict(consult(self.space, audit, refreshed=False)))

    def count(self) -> int:
        return len(self.kept()["secrets"])

    def find(self) -> Listing:
        kept = self.kept()
        items = [
            (kind, each)
            for kind, findings in kept.items()
            if self.chosen.get("Finding", "") in ("", kind)
            for each in findings
            if self.mentions(kind, each.source, each.what)
        ]
        kinds = {kind: f"{kind.capitalize()} {len(each):,}" for kind, each in kept.items()}
        return Listing(items, _ADVICE, [Facet("Finding", {"": "All", **kinds})])

    def row(self, item: Item) -> Row:
        kind, finding = item
        row = Row(repr(item), finding.source.rpartition("/")[2], [finding.what])
        name = kind.removesuffix("s")
        return replace(row, flag=name) if kind == "secrets" else replace(row, label=name)

    def detail(self, item: Item) -> Detail:
        finding = item[1]
        cited, line, *_ = *_LINES.split(finding.source), 0
        for file in consult(self.space, all_files):
            if file.cited == cited:
                detail = file_detail(file)
                flags = list(dict.fromkeys([finding.what, *detail.flags]))
                return replace(detail, flags=flags, line=int(line))
        return Detail(title=finding.source, flags=[finding.what])
