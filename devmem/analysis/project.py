"""What a tree says about itself: the part of the brain that needs no history."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from devmem.analysis.code.languages import is_parsed
from devmem.analysis.kinds import language
from devmem.analysis.manifests.stack import notable
from devmem.analysis.manifests.test_commands import commands_for_tests
from devmem.analysis.modules import digest_modules, key_files
from devmem.analysis.readme import README, introduction, listed_features
from devmem.analysis.signals import Product
from devmem.analysis.snapshot import Snapshot
from devmem.base.paths import is_ours
from devmem.base.text import one_line
from devmem.records.change import FileKind
from devmem.records.project import Folder, Manifest, ModuleDigest, Project

_FRONT_FILES = re.compile(r"(?:src/)?(?:__init__|index|mod|lib|doc)\.\w+")
_ECOSYSTEMS = {
    **dict.fromkeys(("JavaScript", "TypeScript", "Vue", "Svelte", "CSS"), ("npm",)),
    **dict.fromkeys(("Java", "Kotlin", "Scala"), ("maven", "gradle")),
    **dict.fromkeys(("C", "C++"), ("cmake", "make")),
    "Python": ("python",),
    "Go": ("go",),
    "Rust": ("cargo",),
    "C#": ("nuget",),
    "Ruby": ("rubygems",),
    "PHP": ("composer",),
}
_MAX_FOLDERS = 24
_PURPOSES: dict[FileKind, str] = {
    "test": "tests",
    "docs": "documentation",
    "changelog": "release notes",
    "ci": "continuous integration",
    "config": "configuration",
    "manifest": "package manifests",
    "generated": "generated or vendored",
}


def read_project(snapshot: Snapshot, cache: dict[str, ModuleDigest]) -> Project:
    kinds = {path: snapshot.kind(path) for path in snapshot.entries if not is_ours(path)}
    product = Product(kinds)
    sources = product.sources
    digests = digest_modules(snapshot, sources, cache)
    manifests = list(filter(None, map(snapshot.manifest, product.manifests)))
    signals = product.signals([notable(manifests)])
    main = _main_manifest(manifests, list(signals.languages)[:2])
    readme = next(filter(README.fullmatch, kinds), "")
    readme_text = snapshot.redacted_text(readme).replace("\r\n", "\n") if readme else ""
    description, source = introduction(readme_text), readme
    if not description and main:
        description, source = one_line(main.description, 500), main.path
    return Project(
        name=main.name if main and "/" not in main.path else "",
        description=description,
        description_source=source,
        paths=frozenset(kinds),
        signals=signals,
        package=main,
        test_commands=commands_for_tests(
            (), [main.path] if main else sources[:1], kinds, snapshot.manifest
        ),
        folders=_folders(kinds, sources, digests, manifests),
        key_files=key_files(snapshot, digests),
        readme=readme,
        features=listed_features(readme, readme_text),
        markers=tuple((path, each) for path, digest in digests.items() for each in digest.markers),
        unread_sources=sum(map(is_parsed, sources)) - len(digests),
    )


def _main_manifest(manifests: Sequence[Manifest], languages: Sequence[str]) -> Manifest | None:
    """One for the main languages: a C project's package.json, say, is only for its tools."""
    fitting = [
        manifest
        for name in languages or _ECOSYSTEMS
        for manifest in manifests
        if manifest.ecosystem in _ECOSYSTEMS.get(name, ())
    ]
    return min(fitting, key=lambda each: (each.path.count("/"), not each.name), default=None)


def _folders(
    kinds: Mapping[str, FileKind],
    sources: Sequence[str],
    digests: Mapping[str, ModuleDigest],
    manifests: Sequence[Manifest],
) -> tuple[Folder, ...]:
    """Top-level folders, and those inside whichever holds most of the source."""
    trunk = ""
    contents: dict[str, list[str]] = {}
    while True:
        for path in kinds:
            name, slash, _ = path.removeprefix(trunk).partition("/")
            if slash and path.startswith(trunk):
                contents.setdefault(f"{trunk}{name}/", []).append(path)
        inside = [path.removeprefix(trunk) for path in sources if path.startswith(trunk)]
        shares = Counter(path.partition("/")[0] for path in inside if "/" in path).most_common(1)
        if not shares or shares[0][1] <= len(sources) / 2:
            break
        trunk += f"{shares[0][0]}/"
    # A folder that holds only one other, as in src/main/java, says nothing of its own.
    spans = {(files[0], len(files)): folder for folder, files in contents.items()}
    folders = [name for name in spans.values() if not name.startswith(".")]
    largest = sorted(folders, key=lambda name: -len(contents[name]))[:_MAX_FOLDERS]
    return tuple(
        Folder(name, len(contents[name]), _purpose(name, contents[name], kinds, digests, manifests))
        for name in sorted(largest)
    )


def _purpose(
    folder: str,
    files: Sequence[str],
    kinds: Mapping[str, FileKind],
    digests: Mapping[str, ModuleDigest],
    manifests: Sequence[Manifest],
) -> str:
    for manifest in manifests:
        if manifest.description and f"{manifest.path.rpartition('/')[0]}/" == folder:
            return one_line(re.split(r"(?<=\.)\s", manifest.description.strip())[0], 120)
    own = {path.removeprefix(folder): digests[path] for path in files if path in digests}
    for name, digest in own.items():
        if digest.doc and _FRONT_FILES.fullmatch(name):
            return digest.doc
    if not own:
        kind = Counter(kinds[path] for path in files).most_common(1)[0][0]
        languages = Counter(filter(None, map(language, files))).most_common(2)
        return _PURPOSES.get(kind) or " and ".join(name for name, _ in languages)
    weights = Counter[str]()
    for name, digest in own.items():
        weights[name.partition("/")[0].partition(".")[0]] += digest.size
    names = [name for name, _ in weights.most_common(7) if name not in ("__init__", "index", "mod")]
    return f"{'mainly' if len(weights) > 7 else 'holds'} {', '.join(names[:6])}" if names else ""
