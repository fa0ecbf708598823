"""Dockerfiles, GitHub workflows and pre-commit's configuration: what they pin."""

import re

from devmem.records.project import Dependency, Manifest

_FROM = r"(?im)^[ \t]*+FROM[ \t]++(?:--\S++[ \t]++)*+(\S++)(?:[ \t]++AS[ \t]++(\S++))?[ \t]*+$"
_YAML_PAIR = r"""(?m)^[ \t]*+(-[ \t]++)?({keys}):[ \t]*+["']?([^\s"']*+)(.*+)"""


def read_dockerfile(path: str, text: str) -> Manifest:
    arguments = dict(re.findall(r"""(?im)^ARG[ \t]++(\w++)=["']?([^\s"']{1,200})""", text))
    stages = {"scratch"}
    images = []
    for written, stage in re.findall(_FROM, text):
        image = re.sub(
            r"\$\{(\w++)\}|\$(\w++)", lambda m: arguments.get(m[1] or m[2], m[0]), written
        )
        if image.lower() not in stages:
            reference, _, digest = image.partition("@")
            name, colon, tag = reference.rpartition(":")
            if not colon or "/" in tag:  # That colon came before a registry's port.
                name, tag = reference, ""
            images.append(Dependency(name, tag or digest, "image"))
        stages.add(stage.lower())
    return Manifest(path, "docker", dependencies=tuple(images))


def read_workflow(path: str, text: str) -> Manifest:
    actions = []
    for _, _, action, rest in re.findall(_YAML_PAIR.format(keys="uses"), text):
        name, _, revision = action.partition("@")
        if revision:
            actions.append(Dependency(name, _readable(revision, rest), "ci"))
    return Manifest(path, "github-actions", dependencies=tuple(actions))


def read_pre_commit(path: str, text: str) -> Manifest:
    hooks = []
    name = version = ""
    for dash, key, value, rest in re.findall(_YAML_PAIR.format(keys="repo|rev|sha"), text):
        if dash:
            name = version = ""
        if key != "repo":
            version = _readable(value, rest)
        elif "/" in value:  # Not `local` or `meta`.
            name = "/".join(re.split("[/:]", value.rstrip("/").removesuffix(".git"))[-2:])
        if name and version:
            hooks.append(Dependency(name, version, "dev"))
            name = version = ""
    return Manifest(path, "pre-commit", dependencies=tuple(hooks))


def _readable(revision: str, rest_of_line: str) -> str:
    """A hash says nothing to a reader, so update tools leave the tag in a comment beside it."""
    tag = re.search(r"# *+(?:frozen: *+|tag=|pin ?@)?(v?\d[\w.+-]*+)", rest_of_line)
    return tag[1] if tag and re.fullmatch(r"[0-9a-f]{7,64}", revision) else revision
