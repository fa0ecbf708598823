"""Cargo.toml."""

from devmem.analysis.manifests.values import array, load_toml, runtime, string, table, version_of
from devmem.records.project import Dependency, Manifest

_GROUPS = {"dependencies": "", "dev-dependencies": "dev", "build-dependencies": "build"}


def read_cargo_toml(path: str, text: str) -> Manifest:
    data = load_toml(text)

    def field(key: str) -> str:
        value = table(data, "package").get(key)
        if value is None or table(value).get("workspace"):
            value = table(data, "workspace", "package").get(key)
        return " ".join(string(value).split())

    return Manifest(
        path,
        "cargo",
        name=field("name"),
        version=field("version"),
        description=field("description"),
        runtime=runtime("Rust", field("rust-version")),
        dependencies=tuple(
            Dependency(string(table(details).get("package")) or name, version_of(details), group)
            for scope in (data, table(data, "workspace"), *table(data, "target").values())
            for key, group in _GROUPS.items()
            for name, details in table(scope, key).items()
        ),
        commands=tuple(
            name for target in array(data.get("bin")) if (name := string(table(target).get("name")))
        ),
    )
