"""Gemfile and *.gemspec. They are programs, so only their literal declarations are read."""

import re

from devmem.analysis.manifests.values import first_match, runtime
from devmem.records.project import Dependency, Manifest

_GROUPS = {"development": "dev", "production": ""}
_QUOTED = r"""["']([^"'\n]*+)["']"""
_NAME = r"""[ (]++(?:["']|%q<)([\w.-]++)["'>](?:\.freeze)?"""
_VERSIONS = r"""((?:, *+\[?["'][<>=~!\d][^"'\n]*+["'](?:\.freeze)?\]?)*+)"""


def read_gemfile(path: str, text: str) -> Manifest:
    dependencies = []
    # A gem declares what it needs to run in its gemspec, so its Gemfile is for working on it.
    open_groups = ["dev" if re.search(r"(?m)^gemspec\b", text) else ""]
    for raw in text.splitlines():
        line = raw.partition("#")[0].strip()
        named = first_match(r"""\bgroups?(?::| *+=>)?[ (\[]++(?:%[iw][\[(]|[:"'])(\w++)""", line)
        group = _GROUPS.get(named, named or open_groups[-1])
        if gem := re.match(f"gem{_NAME}{_VERSIONS}", line):
            dependencies.append(_dependency(gem[1], gem[2], group))
        elif re.search(r"^(?:if|unless|case|begin|def)\b|\bdo(?: \|[^|]*+\|)?$", line):
            open_groups.append(group)
        elif line == "end" and len(open_groups) > 1:
            open_groups.pop()
    ruby = runtime("Ruby", first_match(f"^ruby[ (]++{_QUOTED}", text))
    return Manifest(path, "rubygems", runtime=ruby, dependencies=tuple(dependencies))


def read_gemspec(path: str, text: str) -> Manifest:
    def field(name: str) -> str:
        return first_match(rf"""^ *+\w++\.{name} *+= *+(["'].*+)""", text)

    def quoted(name: str) -> str:
        source = field(name)
        value = source[1:].partition(source[0])[0] if source else ""
        return "" if "#{" in value else value

    declaration = rf"(?m)^[ \t]*+\w++\.add_(development_|runtime_)?dependency{_NAME}{_VERSIONS}"
    executables = first_match(r"^ *+\w++\.executables *+(?:=|<<) *+([\[\"'].*+)", text)
    return Manifest(
        path,
        "rubygems",
        name=quoted("name") or first_match(rf"Specification\.new[ (]++{_QUOTED}", text),
        version=quoted("version"),
        description=quoted("summary"),
        runtime=runtime("Ruby", quoted("required_ruby_version")),
        dependencies=tuple(
            _dependency(name, versions, "dev" if kind == "development_" else "")
            for kind, name, versions in re.findall(declaration, text)
        ),
        commands=tuple(re.findall(_QUOTED, executables)),
    )


def _dependency(name: str, quoted_versions: str, group: str) -> Dependency:
    return Dependency(name, ", ".join(re.findall(_QUOTED, quoted_versions)), group)
