"""CMakeLists.txt and Makefile."""

import re

from devmem.analysis.manifests.values import first_match, runtime
from devmem.records.project import Dependency, Manifest


def read_cmake(path: str, text: str) -> Manifest:
    code = re.sub(r"#.*", "", text)
    project = first_match(r"(?i)^[ \t]*+project[ \t]*+\(([^)]*+)", code)
    packages = re.findall(r"(?im)^[ \t]*+find_package *+\(\s*+([\w+-]++)\s*+(\d[\d.]*+)?", code)
    has_tests = re.search(r"(?i)\b(?:enable_testing|add_test) *+\(|\binclude *+\( *+CTest\b", code)
    return Manifest(
        path,
        "cmake",
        name=first_match(r'\A\s*+"?([\w.+-]++)', project),
        version=first_match(r'\bVERSION\s++"?(\d[\d.]*+)', project),
        description=first_match(r'\bDESCRIPTION\s++"([^"]*+)"', project),
        runtime=runtime("C++", first_match(r"\bCMAKE_CXX_STANDARD\s++(\d++)", code)),
        dependencies=tuple(Dependency(name, version) for name, version in packages),
        scripts=(("test", "ctest"),) if has_tests else (),
    )


def read_makefile(path: str, text: str) -> Manifest:
    """Only the plain targets: enough to know whether `make test` exists."""
    rules = re.findall(r"(?m)^([A-Za-z][\w -]*+)::?+(?!:?=)", text)
    targets = dict.fromkeys(target for rule in rules for target in rule.split())
    return Manifest(path, "make", scripts=tuple((name, f"make {name}") for name in targets))
