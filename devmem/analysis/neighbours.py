"""Untouched files that a change concerns: those that name its symbols, and its tests."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from devmem.analysis.kinds import language
from devmem.analysis.snapshot import Snapshot
from devmem.records.change import Event, FileChange, Mention

_MAX_NAMES = 24
_MAX_FILES = 600
_MAX_BYTES = 6 << 20
_MAX_FILE_BYTES = 400_000
_SAME_FAMILY = {"TypeScript": "JavaScript", "C++": "C"}
# In these, files of one folder see each other without an import.
_PACKAGE_LANGUAGES = ("Go", "Java", "C#")
_INDEX_STEMS = ("__init__", "index", "mod", "lib", "main")
_TEST_AFFIX = re.compile(r"^test_|[._](?:test|spec)$|Tests?$")


def find_mentions(snapshot: Snapshot, events: Sequence[Event]) -> tuple[Mention, ...]:
    sought: dict[str, tuple[str, str]] = {}
    for event in sorted(events, key=lambda event: event.verb == "changed"):
        symbol = event.before if event.verb == "renamed" and event.before else event.symbol
        word = symbol.name.rpartition(".")[2]
        if event.verb != "documented" and _is_telling(symbol.name) and len(sought) < _MAX_NAMES:
            sought.setdefault(word, (symbol.name, event.old_path or event.path))
    if not sought:
        return ()
    homes = {home for _, home in sought.values()}
    gone = any(event.verb in ("removed", "renamed") for event in events)
    mentions, bytes_left = [], _MAX_BYTES
    for path in _candidates(snapshot, homes, with_docs=gone):
        content = snapshot.content(path, _MAX_FILE_BYTES)
        for word, (name, home) in sought.items():
            if path != home and _has_word(content, word):
                linked = _is_linked(path, content, name, home)
                # A common word counts only beside the module or type that it belongs to.
                if linked or _is_compound(word):
                    mentions.append(Mention(path, snapshot.kind(path), name, home, linked))
        bytes_left -= len(content)
        if bytes_left < 0:
            break
    return tuple(mentions)


def namesake_tests(snapshot: Snapshot, files: Sequence[FileChange]) -> tuple[str, ...]:
    """For each touched source file, the nearest test that is named after it."""
    sources = [file.path for file in files if file.kind == "source"][:_MAX_NAMES]
    stems = {_stem(path) for path in sources}
    tests = [
        path
        for path in (snapshot.entries if stems else ())
        if ("est" in path or "spec" in path)
        and _TEST_AFFIX.sub("", _stem(path)) in stems
        and snapshot.kind(path) == "test"
    ]
    found = []
    for source in sources:
        named = [
            test
            for test in tests
            if _TEST_AFFIX.sub("", _stem(test)) == _stem(source)
            and _family(test) == _family(source)
            and (_stem(source) not in _INDEX_STEMS or _folder(test) == _folder(source))
        ]
        if named:
            found.append(max(named, key=lambda test: (_shared(test, source), -len(test))))
    touched = {file.path for file in files}
    return tuple(test for test in dict.fromkeys(found) if test not in touched)


def _candidates(snapshot: Snapshot, homes: set[str], *, with_docs: bool) -> list[str]:
    families = {_family(home) for home in homes}
    paths = [
        path
        for path in snapshot.entries
        if _family(path) in families or (with_docs and path.endswith((".md", ".rst")))
    ]
    if len(paths) > _MAX_FILES:
        paths.sort(key=lambda path: -max(_shared(path, home) for home in homes))
        tests = [path for path in paths if "test" in path.lower()][: _MAX_FILES // 2]
        paths = list(dict.fromkeys([*tests, *paths]))[:_MAX_FILES]
    return [path for path in paths if snapshot.kind(path) in ("source", "test", "docs")]


def _is_compound(word: str) -> bool:
    return len(word) >= 8 and re.search(r"[a-z0-9][A-Z]|[^_]_[^_]", word) is not None


def _is_telling(name: str) -> bool:
    """A short method name, such as `get`, means something else nearly everywhere."""
    owner, _, word = name.rpartition(".")
    plain = word.isidentifier() and not word.startswith("__") and word not in ("main", "default")
    return plain and (_is_compound(word) if owner else len(word) >= 3)


def _has_word(content: bytes, word: str) -> bool:
    needle = word.encode()
    return needle in content and re.search(rb"\b%s\b" % re.escape(needle), content) is not None


def _is_linked(path: str, content: bytes, name: str, home: str) -> bool:
    if language(home) in _PACKAGE_LANGUAGES and _folder(path) == _folder(home):
        return True
    owner, _, _ = name.rpartition(".")
    if owner and _has_word(content, owner.rpartition(".")[2]):
        return True
    module = _stem(home)
    if module in _INDEX_STEMS or language(home) == "Go":
        module = _folder(home).rpartition("/")[2]
    imported = rb"\b(?:import|from|use|require|include|using)\b[^\n]{0,200}\b%s\b|/%s\"\n"
    return bool(module) and bool(re.search(imported % ((re.escape(module.encode()),) * 2), content))


def _family(path: str) -> str:
    name = language(path)
    return _SAME_FAMILY.get(name, name)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _shared(one: str, other: str) -> int:
    return commonprefix([one, other]).count("/")
