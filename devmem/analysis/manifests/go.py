"""go.mod."""

from devmem.analysis.manifests.values import runtime
from devmem.records.project import Dependency, Manifest


def read_go_mod(path: str, text: str) -> Manifest:
    module = language = ""
    block: list[str] = []
    dependencies = []
    for line in text.splitlines():
        code, _, comment = line.partition("//")
        match block + code.replace('"', "").replace("(", " ( ").split():
            case [*_, ")"]:
                block = []
            case [directive, "("]:
                block = [directive]
            case ["module", name]:
                module = name
            case ["go", version]:
                language = version
            case ["require", name, version]:
                group = "indirect" if comment.strip().startswith("indirect") else ""
                dependencies.append(Dependency(name, version, group))
    if block or not module:
        raise ValueError("an unclosed block, or no module path")
    return Manifest(
        path, "go", name=module, runtime=runtime("Go", language), dependencies=tuple(dependencies)
    )
