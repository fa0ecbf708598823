"""pom.xml, Gradle build scripts and Gradle version catalogs."""

import re

from devmem.analysis.manifests.values import (
    child_text,
    first_match,
    load_toml,
    load_xml,
    runtime,
    string,
    table,
    version_of,
)
from devmem.records.project import Dependency, Manifest

_JAVA_PROPERTIES = ("maven.compiler.release", "java.version", "maven.compiler.source")
# Only at the start of a line: elsewhere `/*` is mostly part of a glob.
_GRADLE_BLOCK_COMMENT = r"(?ms)^[ \t]*+/\*.*?(?:\*/|\Z)"
_GRADLE_DEPENDENCY = (
    r"(?m)^[ \t]*+(\w++)[ (]++(?:(?:enforcedP|p)latform\()?"
    r"""(?:["']([\w.-]++):([\w.-]++)(?::([^"':@\n]++))?[^"'\n]*+["']"""
    r"""|group *+[:=] *+["']([\w.-]++)["'], *+name *+[:=] *+["']([\w.-]++)["']"""
    r"""(?:, *+version *+[:=] *+["']([^"'\n]++))?)"""
)
_GRADLE_CONFIGURATION = r"(?i)(?:implementation|api|compile|runtime|only|processor|kapt|ksp|path)$"
_GRADLE_BUILD_ONLY = ("classpath", "compileOnly", "annotationProcessor", "kapt", "ksp")
_GRADLE_PLUGIN = r"""(?m)^[ \t]*+id[ (]++["']([\w.-]++)["']\)?(?: version[ (]++["']([^"'\n]++))?"""
_GRADLE_VARIABLE = r"""(?m)^[ \t]*+(?:def |val |ext\.)?(\w++) *+= *+["']([^"'\n]*+)["']"""
_GRADLE_JAVA = (
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|"
    r"""sourceCompatibility *+= *+(?:JavaVersion\.VERSION_|["'])?)(\d[\d._]*+)"""
)


def read_pom(path: str, text: str) -> Manifest:
    root = load_xml(text, "project")
    properties = {node.tag: (node.text or "").strip() for node in root.iterfind("properties/*")}
    of_plugins = set(root.iterfind(".//plugin//dependency"))
    # These only fix a version, in case some module needs the package.
    managed = set(root.iterfind(".//dependencyManagement//dependency"))
    dependencies = []
    for tag in ("parent", "dependency", "plugin"):
        for node in root.iter(tag):
            if artifact := child_text(node, "artifactId"):
                owner = child_text(node, "groupId")
                scope = child_text(node, "scope")
                default_group = "" if tag == "dependency" and node not in of_plugins else "build"
                default_group = "managed" if node in managed else default_group
                dependencies.append(
                    Dependency(
                        f"{owner}:{artifact}" if owner else artifact,
                        _resolved(child_text(node, "version"), properties),
                        scope if scope in ("test", "provided") else default_group,
                    )
                )
    java = next((properties[key] for key in _JAVA_PROPERTIES if key in properties), "")
    return Manifest(
        path,
        "maven",
        name=child_text(root, "artifactId"),
        version=_resolved(child_text(root, "version"), properties),
        description=" ".join(child_text(root, "description").split()),
        runtime=runtime("Java", _resolved(java, properties)),
        dependencies=tuple(dependencies),
    )


def read_gradle(path: str, text: str) -> Manifest:
    text = re.sub(_GRADLE_BLOCK_COMMENT, "", text)
    variables = dict(re.findall(_GRADLE_VARIABLE, text))
    dependencies = [
        Dependency(name, _resolved(version, variables), "build")
        for name, version in re.findall(_GRADLE_PLUGIN, text)
    ]
    for configuration, *parts in re.findall(_GRADLE_DEPENDENCY, text):
        if re.search(_GRADLE_CONFIGURATION, configuration):
            owner, artifact, version = parts[:3] if parts[0] else parts[3:]
            group = "build" if configuration in _GRADLE_BUILD_ONLY else ""
            group = "test" if "test" in configuration.lower() else group
            version = _resolved(version, variables)
            dependencies.append(Dependency(f"{owner}:{artifact}", version, group))
    return Manifest(
        path,
        "gradle",
        version=variables.get("version", ""),
        description=variables.get("description", ""),
        runtime=runtime("Java", first_match(_GRADLE_JAVA, text).replace("_", ".")),
        dependencies=tuple(dependencies),
    )


def read_version_catalog(path: str, text: str) -> Manifest:
    data = load_toml(text)
    dependencies = []
    for entry in table(data, "libraries").values():
        details = table(entry)
        pair = f"{string(details.get('group'))}:{string(details.get('name'))}"
        owner, artifact, version, *_ = f"{string(details.get('module', entry)) or pair}::".split(
            ":"
        )
        shared = table(data, "versions").get(string(table(details, "version").get("ref")))
        if artifact:
            version = version or version_of(shared) or version_of(details)
            dependencies.append(Dependency(f"{owner}:{artifact}", version))
    return Manifest(path, "gradle", dependencies=tuple(dependencies))


def _resolved(version: str, variables: dict[str, str]) -> str:
    """A bump usually edits the variable, not the dependency that names it."""
    return variables.get(version.strip("${}"), version) if version.startswith("$") else version
