"""composer.json."""

from devmem.analysis.manifests.values import load_json, runtime, string, strings, table
from devmem.records.project import Dependency, Manifest


def read_composer_json(path: str, text: str) -> Manifest:
    data = load_json(text)
    scripts = {name: " && ".join(strings(body)) for name, body in table(data, "scripts").items()}
    return Manifest(
        path,
        "composer",
        name=string(data.get("name")),
        version=string(data.get("version")),
        description=string(data.get("description")),
        runtime=runtime("PHP", table(data, "require").get("php")),
        dependencies=tuple(
            Dependency(package, string(version), group)
            for key, group in (("require", ""), ("require-dev", "dev"))
            for package, version in table(data, key).items()
            if package != "php"
        ),
        commands=tuple(program.rpartition("/")[2] for program in strings(data.get("bin"))),
        scripts=tuple((name, body) for name, body in scripts.items() if body),
    )
