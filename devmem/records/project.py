"""What manifests say about a project."""

from msgspec import Struct


class Dependency(Struct, frozen=True):
    name: str
    version: str
    """As written, or empty."""
    group: str = ""
    """Empty for what the product needs at run time; else `dev`, `ci`, an extra's name..."""


class DependencyChange(Struct, frozen=True):
    name: str
    before: str | None
    """None if it was added."""
    after: str | None
    """None if it was removed."""
    group: str = ""
    major: bool = False
    """It crosses a major version."""


class Manifest(Struct, frozen=True):
    path: str
    ecosystem: str
    name: str = ""
    version: str = ""
    description: str = ""
    runtime: str = ""
    """The language version that it asks for, such as `Python >=3.10`."""
    dependencies: tuple[Dependency, ...] = ()
    commands: tuple[str, ...] = ()
    """Programs that it installs."""
    scripts: tuple[tuple[str, str], ...] = ()
    """Named tasks and their command lines."""
