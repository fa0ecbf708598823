"""The packages that lock files pin. They are large and written by programs, so most are scanned."""

import re
from collections.abc import Callable, Iterable, Iterator

import msgspec

Pins = Iterable[tuple[str, str]]


class _NpmPackage(msgspec.Struct, frozen=True):
    version: str = ""


class _NpmLock(msgspec.Struct, frozen=True):
    packages: dict[str, _NpmPackage] = {}
    dependencies: dict[str, _NpmPackage] = {}


class _ComposerPackage(msgspec.Struct, frozen=True):
    name: str
    version: str = ""


class _ComposerLock(msgspec.Struct, frozen=True, rename="kebab"):
    packages: list[_ComposerPackage]
    packages_dev: list[_ComposerPackage] | None = None


def _expect(text: str, *marks: str) -> None:
    if not any(mark in text for mark in marks):
        raise ValueError("not a lock file of this kind")


def _toml_packages(text: str) -> Iterator[tuple[str, str, str]]:
    """Name, version and source of each `[[package]]`."""
    _expect(text, "[[package]]", "[metadata]", "version = ")
    field = re.compile(r'(?m)^(name|version|source) = "?([^"\n]*+)')
    for entry in text.split("[[package]]\n")[1:]:
        # The fields come before the first array, and the arrays hold nearly all of the bytes.
        fields = dict(reversed(field.findall(entry[:1000].partition(" = [\n")[0])))
        if "name" in fields and "version" in fields:
            yield fields["name"], fields["version"], fields.get("source", "")


def _python(text: str) -> Pins:
    own = ("{ editable", "{ virtual")
    return [(n, v) for n, v, source in _toml_packages(text) if not source.startswith(own)]


def _cargo(text: str) -> Pins:
    """A package without a source is one of the workspace's own."""
    return [(name, version) for name, version, source in _toml_packages(text) if source]


def _npm(text: str) -> Pins:
    lock = msgspec.json.decode(text, type=_NpmLock)
    installed = {path: entry for path, entry in lock.packages.items() if "node_modules/" in path}
    return [
        (path.rpartition("node_modules/")[2], entry.version)
        for path, entry in (installed or lock.dependencies).items()
        if entry.version
    ]


def _yarn(text: str) -> Pins:
    _expect(text, "yarn lockfile", "__metadata:", "\n  version")
    pins = re.findall(r'\n"?(@?[\w./-]++)@.*+\n  version:? "?([^"\s]++)', "\n" + text)
    return [(name, version) for name, version in pins if version != "0.0.0-use.local"]


def _pnpm(text: str) -> Pins:
    """Keys are `/name/1.0.0_peers` in format 5, `/name@1.0.0(peers)` in 6, `name@1.0.0` in 9."""
    _expect(text, "lockfileVersion")
    packages = text.partition("\npackages:")[2].partition("\nsnapshots:")[0]
    return re.findall(r"""\n  ['"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/](\d[\da-zA-Z.+-]*+)""", packages)


def _bun(text: str) -> Pins:
    _expect(text, "lockfileVersion")
    return re.findall(r'": \["(@?[\w./-]++)@(\d[^"\n]*+)"', text)


def _bundler(text: str) -> Pins:
    _expect(text, "specs:", "DEPENDENCIES")
    sections = (section for section in text.split("\n\n") if not section.startswith("PATH"))
    # A dash starts the platform; a prerelease is written with dots.
    return re.findall(r"\n    ([\w.-]++) \((\d[\w.]*+)", "\n".join(sections))


def _composer(text: str) -> Pins:
    lock = msgspec.json.decode(text, type=_ComposerLock)
    return [(entry.name, entry.version) for entry in lock.packages + (lock.packages_dev or [])]


SCANNERS: dict[str, Callable[[str], Pins]] = {
    "uv.lock": _python,
    "poetry.lock": _python,
    "pdm.lock": _python,
    "Cargo.lock": _cargo,
    "package-lock.json": _npm,
    "npm-shrinkwrap.json": _npm,
    "yarn.lock": _yarn,
    "pnpm-lock.yaml": _pnpm,
    "bun.lock": _bun,
    "Gemfile.lock": _bundler,
    "composer.lock": _composer,
}
