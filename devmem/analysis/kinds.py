"""What part a file plays in a project, judged by its path."""

import re
from collections.abc import Callable
from functools import lru_cache

from devmem.analysis.manifests.read import is_lockfile, is_manifest
from devmem.base.globs import matcher
from devmem.records.change import FileKind
from devmem.redact.secret_files import is_secret_file

_SUFFIXES = {
    "Python": "py pyi pyw pyx",
    "JavaScript": "js jsx mjs cjs",
    "TypeScript": "ts tsx mts cts",
    "Go": "go",
    "Rust": "rs",
    "Java": "java",
    "C": "c h",
    "C++": "cc cpp cxx c++ hh hpp hxx h++ ipp",
    "C#": "cs",
    "Ruby": "rb rake",
    "PHP": "php",
    "Kotlin": "kt",
    "Swift": "swift",
    "Scala": "scala",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Haskell": "hs",
    "Lua": "lua",
    "Perl": "pl pm",
    "R": "r",
    "Zig": "zig",
    "Objective-C": "m mm",
    "Shell": "sh bash zsh fish ps1",
    "SQL": "sql",
    "HTML": "html htm",
    "CSS": "css scss less",
    "Vue": "vue",
    "Svelte": "svelte",
    "Terraform": "tf",
    "Protocol Buffers": "proto",
}
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_GENERATED = re.compile(
    r"(?:^|/)(?:node_modules|_?vendor|third_party|dist|__generated__|__snapshots__)/"
    r"|[.-]min\.(?:js|css)$|\.(?:js|css)\.map$|\.(?:snap|pb\.go|generated\.\w+)$|_pb2\.pyi?$"
)
_GENERATED_HEADER = re.compile(
    rb"^\W*(?:@generated|(?:code |this file (?:is|was) )(?:auto(?:matically)?[- ]?)?generated\b)",
    re.IGNORECASE | re.MULTILINE,
)
_CI = re.compile(
    r"^(?:\.github/(?:workflows|actions)/|\.circleci/|\.buildkite/|\.?ci/)"
    r"|^(?:\.gitlab-ci|\.travis|azure-pipelines|\.?appveyor)\.ya?ml$|^Jenkinsfile$"
)
_CHANGELOG = re.compile(
    r"(?:^|/)(?:changes|changelog|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$"
    r"|^(?:\.changeset|changelog(?:\.d)?|newsfragments)/",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"(?:^|/)(?:(?:\w+[-_.])?[Tt]ests?|__tests__|spec|e2e|testdata)/|^t/"
    r"|(?:^|/)(?:test_[^/]*\.(?:py|c|cc|cpp)|conftest\.py|tests?\.(?:py|rs|js|ts))$"
    # A gem ships what is in lib/, helpers for its users' tests included.
    r"|^(?!(?:.*/)?lib/)(?:.*/)?test_[^/]*\.rb$"
    r"|[._](?:test|spec)\.\w+$|[a-z0-9]Tests?\.(?:java|cs|php|kt|swift)$"
)
_DOCS = re.compile(
    r"\.(?:md|mdx|rst|adoc|txt|1)$|(?:^|/)(?:readme|licen[sc]e|copying|authors|notice)(?:-\w+)?$",
    re.IGNORECASE,
)
_CONFIG = re.compile(
    r"\.(?:toml|ya?ml|jsonc?|ini|cfg|conf|xml|properties|mk|cmake|conf(?:ig)?\.[cm]?[jt]s)$"
    r"|(?:^|/)(?:\.[^/]+|Rakefile|justfile|(?:Grunt|gulp)file\.[cm]?js)$"
)
_PERIPHERAL = re.compile(
    r"^docs?/(?!.*\.go$)|^(?:scripts?|tools|vendor-bin|build|perf[\w-]*|\.[^/]+)/"
    r"|(?:^|/)(?:examples?|samples?|demos?|bench(?:es|marks?)?|fuzz(?:ing)?)/"
)
_MARKED_GENERATED = re.compile(
    r"^(\S+)[^#\n]*\slinguist-(?:generated|vendored)(?:=true)?(?:\s|$)", re.MULTILINE
)
_MINIFIED_LINE = 400


def language(path: str) -> str:
    _, dot, suffix = path.rpartition(".")
    return _LANGUAGES.get(suffix.lower(), "") if dot else ""


@lru_cache(maxsize=50_000)
def kind_of(path: str) -> FileKind:
    if is_secret_file(path):
        return "secret"
    if _GENERATED.search(path):
        return "generated"
    if is_lockfile(path):
        return "lock"
    if _CI.search(path):
        return "ci"
    if is_manifest(path):
        return "manifest"
    if _TEST.search(path):
        return "test"
    if _CHANGELOG.search(path) and not language(path):
        return "changelog"
    if _CONFIG.search(path):
        return "config"
    if _DOCS.search(path) or (path.startswith(("docs/", "doc/")) and not language(path)):
        return "docs"
    return "source" if language(path) else "other"


def classifier(attributes: str) -> Callable[[str], FileKind]:
    """As `kind_of`, but heeding what that .gitattributes marks as generated or vendored."""
    is_marked = matcher(_MARKED_GENERATED.findall(attributes))

    def classify(path: str) -> FileKind:
        kind = kind_of(path)
        return "generated" if kind not in ("lock", "secret") and is_marked(path) else kind

    return classify


def looks_generated(content: bytes, kind: FileKind) -> bool:
    """Says so in its first lines, or is minified. Prose may have long lines too."""
    minified = len(content) > 5000 and len(content) / (content.count(b"\n") + 1) > _MINIFIED_LINE
    return kind != "docs" and (minified or _GENERATED_HEADER.search(content[:400]) is not None)


def is_in_tests(path: str) -> bool:
    """Whatever its own kind, as for the manifest of a project of tests."""
    return _TEST.search(path.rpartition("/")[0] + "/") is not None


def is_peripheral(path: str) -> bool:
    """Code that is not the product: examples, scripts, benchmarks."""
    # Below src/main/ a folder is a package's name, as in `com.example.demo`.
    return _PERIPHERAL.search(path.partition("src/main/")[0]) is not None


def is_internal(path: str) -> bool:
    """Whatever its symbols declare, nobody outside the project imports this file."""
    return is_peripheral(path) or bool(re.search(r"(?:^|/)(?:internal/|_[^_/])", path))
