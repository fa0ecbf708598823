"""Languages, tools and sensitive areas, from the names of files and from manifests."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from devmem.analysis.folders import is_build_folder
from devmem.analysis.kinds import is_peripheral, language
from devmem.analysis.manifests.stack import merged, package_managers
from devmem.analysis.sensitive import sensitive_areas
from devmem.records.change import FileKind
from devmem.records.project import Signals, Tools

_TEST_FOLDER = re.compile(r"(?<![a-z])test.*/")
_MAX_LANGUAGES = 6
_MAX_MANIFESTS = 40


class Product:
    """A tree's own sources and manifests, as against its examples, scripts and dependencies."""

    def __init__(self, kinds: Mapping[str, FileKind]) -> None:
        is_built = cache(is_build_folder)
        self._kinds = {
            path: kind for path, kind in kinds.items() if not is_built(path.rpartition("/")[0])
        }
        sources = [path for path, kind in self._kinds.items() if kind == "source"]
        self.sources = [path for path in sources if not is_peripheral(path)] or sources
        manifests = [
            path
            for path, kind in self._kinds.items()
            if kind == "manifest" and not is_peripheral(path) and not _TEST_FOLDER.search(path)
        ]
        self.manifests = sorted(manifests, key=lambda path: path.count("/"))[:_MAX_MANIFESTS]

    def signals(self, tools: Sequence[Tools]) -> Signals:
        """`tools` are those that its manifests name."""
        headers = [path for path in self.sources if path.endswith(".h")]
        languages = Counter(language(path) for path in self.sources if not path.endswith(".h"))
        if headers:
            languages[max(("C", "C++", "Objective-C"), key=languages.__getitem__)] += len(headers)
        return Signals(
            languages=dict(languages.most_common(_MAX_LANGUAGES)),
            tools=merged(tools),
            package_managers=package_managers(self._kinds),
            sensitive_areas=sensitive_areas(self._kinds),
        )
