"""package.json."""

from devmem.analysis.manifests.values import load_json, runtime, string, table
from devmem.records.project import Dependency, Manifest

_GROUPS = {
    "dependencies": "",
    "devDependencies": "dev",
    "peerDependencies": "peer",
    "optionalDependencies": "optional",
}


def read_package_json(path: str, text: str) -> Manifest:
    data = load_json(text)
    name = string(data.get("name"))
    sole_command = name and string(data.get("bin"))
    return Manifest(
        path,
        "npm",
        name=name,
        version=string(data.get("version")),
        description=string(data.get("description")),
        runtime=runtime("Node", table(data, "engines").get("node")),
        dependencies=tuple(
            Dependency(package, string(version), group)
            for key, group in _GROUPS.items()
            for package, version in table(data, key).items()
        ),
        commands=(name.rpartition("/")[2],) if sole_command else tuple(table(data, "bin")),
        scripts=tuple((k, string(v)) for k, v in table(data, "scripts").items() if string(v)),
    )
