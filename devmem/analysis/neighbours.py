"""Other files that a change concerns: its tests, and those that name what it changed or moved."""

import re
from collections.abc import Sequence
from posixpath import commonprefix, join

from devmem.analysis.code.languages import is_parsed
from devmem.analysis.code.outline import read_outline
from devmem.analysis.kinds import language
from devmem.analysis.snapshot import Snapshot
from devmem.base.text import to_text
from devmem.records.change import Event, FileChange, Mention, StaleImport

_MAX_NAMES = 24
_MAX_FILES = 600
_MAX_BYTES = 6 << 20
_MAX_FILE_BYTES = 400_000
# Imports stand at the top, and parsing only that is many times faster.
_HEAD_BYTES = 3000
_MAX_PARSED_BYTES = 120_000
_MAX_IMPORTER_BYTES = 1 << 20
_SAME_FAMILY = {"TypeScript": "JavaScript", "C++": "C"}
# In these, files of one folder see each other without an import.
_PACKAGE_LANGUAGES = ("Go", "Java", "C#")
_INDEX_STEMS = ("__init__", "index", "mod", "lib", "main")
_TEST_AFFIX = re.compile(r"^test_|[._](?:test|spec)$|Tests?$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|__tests__|spec)$")


def find_mentions(snapshot: Snapshot, events: Sequence[Event]) -> tuple[Mention, ...]:
    sought = _sought_words(events)
    if not sought:
        return ()
    gone = any(event.verb in ("removed", "renamed") for event in events)
    homes = {_home(event) for event in sought.values()}
    declared = {(event.path, event.symbol.name.rpartition(".")[2]) for event in events}
    mentions: list[Mention] = []
    bytes_left, parse_bytes_left = _MAX_BYTES, _MAX_PARSED_BYTES
    for path in _candidates(snapshot, homes, with_docs=gone):
        content = snapshot.content(path, _MAX_FILE_BYTES)
        words = [
            word
            for word, event in sought.items()
            if path != _home(event) and (path, word) not in declared and _has_word(content, word)
        ]
        imported: set[str] = set()
        if words and parse_bytes_left > 0:
            imported = _imported_by(snapshot, path, content[:_HEAD_BYTES])
            parse_bytes_left -= min(len(content), _HEAD_BYTES)
        for word in words:
            event = sought[word]
            linked = any(_sees(path, imported, at) for at in (event.path, event.old_path) if at)
            # A common word counts only in a file that can see the symbol.
            if linked or _is_compound(word):
                mentions.append(
                    Mention(path, snapshot.kind(path), _name(event), _home(event), linked)
                )
        bytes_left -= len(content)
        if bytes_left < 0:
            break
    return tuple(mentions)


def find_stale_imports(snapshot: Snapshot, files: Sequence[FileChange]) -> tuple[StaleImport, ...]:
    """Imports that would mean a moved or deleted file if it were still there."""
    gone = _vacated(files)
    if not gone:
        return ()
    former = snapshot.resolver_with(gone)
    # Go imports a folder, and the resolver names that.
    targets = {f"{_folder(old) or '.'}/" if language(old) == "Go" else old: old for old in gone}
    words = {_module_name(target) for target in targets}
    stale: list[StaleImport] = []
    bytes_left, parse_bytes_left = _MAX_BYTES, _MAX_IMPORTER_BYTES
    for path in _candidates(snapshot, set(gone), with_docs=False):
        content = snapshot.content(path, _MAX_FILE_BYTES)
        bytes_left -= len(content)
        if any(_has_word(content, word) for word in words):
            parse_bytes_left -= len(content)
            for each in read_outline(path, to_text(content)).imports:
                now = snapshot.resolver.resolve(path, each)
                stale += (
                    StaleImport(path, old, gone[old])
                    for target in former.resolve(path, each)
                    if (old := targets.get(target))
                    and gone[old] not in now
                    and not any(_stands_in(snapshot, found, target) for found in now)
                )
        if min(bytes_left, parse_bytes_left) < 0:
            break
    return tuple(dict.fromkeys(stale))


def _vacated(files: Sequence[FileChange]) -> dict[str, str]:
    """Old paths, each with the new one."""
    has_new_package = any(each.before is None for file in files for each in file.dependencies)
    pairs = [
        (file.old_path or file.path, file.path)
        for file in files
        if file.status in ("renamed", "deleted")
        # A C# namespace need not follow its folder.
        and language(file.path) != "C#"
        # What became `x.pyx` or `x.h.in` is built under its old name.
        and is_parsed(file.path)
        # In these, a class keeps its name when it moves out to a package.
        and not (has_new_package and language(file.path) in ("PHP", "Java"))
    ]
    return dict(pairs[:_MAX_NAMES])


def _stands_in(snapshot: Snapshot, found: str, target: str) -> bool:
    """Whether `found`, where an import of `target` leads now, still provides that module."""
    name = _module_name(target)
    if _module_name(found) == name:
        return True
    # The import has fallen back to the package, which may define the name itself.
    defines = r"\b(?:as|def|class) {0}\b|\bmod {0} *\{{|^{0} *[:=]".format(re.escape(name))
    return re.search(defines, to_text(snapshot.content(found)), re.MULTILINE) is not None


def _module_name(path: str) -> str:
    is_package = path.endswith("/") or _stem(path) in ("__init__", "index", "mod")
    return _folder(path).rpartition("/")[2] if is_package else _stem(path).removesuffix(".d")


def namesake_tests(snapshot: Snapshot, files: Sequence[FileChange]) -> tuple[str, ...]:
    """For each touched source file, the nearest test that is named after it."""
    sources = [file.path for file in files if file.kind == "source"][:_MAX_NAMES]
    stems = {_stem(path) for path in sources}
    alike = [path for path in snapshot.entries if _TEST_AFFIX.sub("", _stem(path)) in stems]
    found = []
    for source in sources:
        same = [
            path
            for path in alike
            if _TEST_AFFIX.sub("", _stem(path)) == _stem(source)
            and _family(path) == _family(source)
        ]
        rivals = [path for path in same if snapshot.kind(path) == "source"]
        tests = [
            test
            for test in same
            if snapshot.kind(test) == "test"
            and holds_tests(test)
            # A test belongs to the nearest source file of that name.
            and all(_distance(test, source) <= _distance(test, rival) for rival in rivals)
        ]
        found += sorted(tests, key=lambda test: _distance(test, source))[:1]
    return tuple(dict.fromkeys(found))


def holds_tests(path: str) -> bool:
    """For a file among the tests: not a fixture or a helper."""
    return bool(_TEST_AFFIX.search(_stem(path)) or _TEST_FOLDER.search(_folder(path)))


def _sought_words(events: Sequence[Event]) -> dict[str, Event]:
    sought: dict[str, Event] = {}
    for event in sorted(events, key=lambda event: event.verb == "changed"):
        # Half a project names its main class, and few of those care about one of its fields.
        is_diffuse = event.verb == "changed" and event.symbol.kind == "class"
        if event.verb != "documented" and not is_diffuse and _is_telling(_name(event)):
            sought.setdefault(_name(event).rpartition(".")[2], event)
    return dict(list(sought.items())[:_MAX_NAMES])


def _name(event: Event) -> str:
    """As untouched files know it."""
    return (event.before or event.symbol).name


def _home(event: Event) -> str:
    """The file that has that name, or had it last."""
    return event.old_path if event.verb == "renamed" and event.old_path else event.path


def _candidates(snapshot: Snapshot, homes: set[str], *, with_docs: bool) -> list[str]:
    families = {_family(home) for home in homes}
    paths = [
        path
        for path in snapshot.entries
        if _family(path) in families or (with_docs and path.endswith((".md", ".rst")))
    ]
    if len(paths) > _MAX_FILES:
        folders = set(map(_folder, paths))
        steps = {each: min(_distance(join(each, ""), home) for home in homes) for each in folders}
        paths.sort(key=lambda path: steps[_folder(path)])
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


def _imported_by(snapshot: Snapshot, path: str, head: bytes) -> set[str]:
    imports = read_outline(path, to_text(head.rpartition(b"\n")[0])).imports
    return {target for each in imports for target in snapshot.resolver.resolve(path, each)}


def _sees(path: str, imported: set[str], home: str) -> bool:
    """Whether `path` imports `home` or its package, or is in that package."""
    if language(home) in _PACKAGE_LANGUAGES and _folder(path) == _folder(home):
        return True
    packages = {_folder(each) for each in imported if _stem(each) in _INDEX_STEMS}
    return home in imported or f"{_folder(home) or '.'}/" in imported or _folder(home) in packages


def _family(path: str) -> str:
    name = language(path)
    return _SAME_FAMILY.get(name, name)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _distance(one: str, other: str) -> int:
    """Steps between the folders of two files."""
    return one.count("/") + other.count("/") - 2 * commonprefix([one, other]).count("/")
