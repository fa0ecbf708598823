"""The command lines that a maintainer would type to run the tests of a change."""

import re
from collections.abc import Callable, Collection, Sequence
from posixpath import basename, dirname

from msgspec import Struct

from devmem.analysis.manifests import runners
from devmem.analysis.manifests.layout import Layout, relative
from devmem.analysis.manifests.read import is_lockfile
from devmem.records.project import Manifest

_MOST_COMMANDS = 3
# A runner may search the whole tree for each.
_MOST_PACKAGES = 24


class _Language(Struct, frozen=True):
    runner: Callable[[Layout, str, list[str], list[str]], list[str]]
    endings: tuple[str, ...]
    """Of its source and lock files."""
    runnable: str
    """Matches a test file that can be handed to the runner."""
    markers: tuple[str, ...] = ()
    """Files that make a folder a package."""
    marker_required: bool = True


_LANGUAGES = (
    _Language(
        runners.python,
        (".py", ".pyi", "uv.lock", "poetry.lock", "requirements.txt"),
        r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$",
        ("pyproject.toml", "setup.py", "setup.cfg", "manage.py", "pytest.ini", "tox.ini"),
        marker_required=False,
    ),
    _Language(
        runners.node,
        (
            *(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
            *("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"),
        ),
        r"(?:(?:^|[/._-])(?:test|spec)|(?:^|/)(?:__tests__|test)/"
        r"(?!_|[^/]*(?i:helper|util|setup|mock|fixture|common))[^/.]+)\.[cm]?[jt]sx?$",
        ("package.json",),
        marker_required=False,
    ),
    _Language(runners.go, (".go", "go.sum"), r"_test\.go$", ("go.mod",)),
    _Language(runners.cargo, (".rs", "Cargo.lock"), r"\.rs$", ("Cargo.toml",)),
    _Language(
        runners.jvm,
        (".java", ".kt", ".groovy", ".scala"),
        r"(?:^|/)(?!Abstract|Base)\w+(?:Tests?|Spec)\.\w+$"
        r"|(?:^|/)Test(?!Util|Helper|Data|Base|Config)[A-Z]\w*\.\w+$",
        ("pom.xml", "build.gradle", "build.gradle.kts"),
    ),
    _Language(runners.dotnet, (".cs", ".fs", ".csproj"), r"Tests?\.[cf]s$", marker_required=False),
    _Language(
        runners.ruby,
        (".rb", ".gemspec", "Gemfile.lock"),
        r"(?:_spec|_test|(?:^|/)test_(?!helper)\w+)\.rb$",
        ("Gemfile",),
    ),
    _Language(runners.php, (".php", "composer.lock"), r"Test\.php$", ("composer.json",)),
    _Language(
        runners.cmake,
        (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cu"),
        r"(?i)test[^/]*\.c\w*$",
        ("CMakeLists.txt",),
        marker_required=False,
    ),
    _Language(
        lambda *_: [],  # Only make can run these.
        (".sh", ".bash", ".bats", ".lua", ".pl", ".t", ".el", ".vim", ".erl", ".ml", ".zig"),
        r"(?i)test|spec",
        marker_required=False,
    ),
)
_DATA_FOLDER = r"(?:^|/)(?:_*(?:fixtures?|mocks|snapshots)_*|testdata|node_modules|vendor)/"


def commands_for_tests(
    test_paths: Sequence[str],
    changed_paths: Sequence[str],
    tree: Collection[str],
    read: Callable[[str], Manifest | None],
) -> tuple[str, ...]:
    """Commands, typed at the root, that run `test_paths`, or else the changed packages' tests."""
    layout = Layout(tree, read)
    present = [path for path in test_paths if path in tree]
    # A workspace's lock file changes along with any of its packages, so it counts only alone.
    sources = [path for path in (*changed_paths, *test_paths) if not is_lockfile(path)]
    commands = (
        _commands(layout, present, only_tests=True)
        or _commands(layout, sources, only_tests=False)
        or _commands(layout, list(filter(is_lockfile, changed_paths)), only_tests=False)
    )
    return tuple(commands[:_MOST_COMMANDS])


def _commands(layout: Layout, paths: list[str], *, only_tests: bool) -> list[str]:
    packages: dict[tuple[_Language, str], list[str]] = {}
    for path in sorted(set(paths)):
        language = _language(path)
        if not language or not path.isprintable() or re.search(_DATA_FOLDER, path):
            continue
        if only_tests and not re.search(language.runnable, path):
            continue
        folder = layout.nearest(dirname(path), *language.markers)
        if folder is not None or not language.marker_required:
            packages.setdefault((language, folder or ""), []).append(relative(path, folder or ""))
    commands: dict[str, None] = {}
    busiest = sorted(packages.items(), key=lambda item: -len(item[1]))[:_MOST_PACKAGES]
    for (language, folder), files in busiest:
        tests, changed = (files, []) if only_tests else ([], files)
        found = language.runner(layout, folder, tests, changed) or runners.make(layout, folder)
        commands |= dict.fromkeys(found)
        if len(commands) >= _MOST_COMMANDS:
            break
    return list(commands)


def _language(path: str) -> _Language | None:
    name = basename(path)
    return next((it for it in _LANGUAGES if name.endswith(it.endings) or name in it.markers), None)
