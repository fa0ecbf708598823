"""pyproject.toml, setup.cfg, setup.py and requirements files."""

import re
from collections.abc import Iterator
from typing import Any

from devmem.analysis.manifests.values import (
    array,
    load_toml,
    runtime,
    string,
    strings,
    table,
    version_of,
)
from devmem.records.project import Dependency, Manifest

_REQUIREMENT = r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+([<>=!~(@][^;]*+)?(?:;|$)"
_TASK_TABLES = (
    ("poe", "tasks"),
    ("pdm", "scripts"),
    ("taskipy", "tasks"),
    ("hatch", "envs", "default", "scripts"),
)


def read_pyproject(path: str, text: str) -> Manifest:
    data = load_toml(text)
    tool = table(data, "tool")
    poetry = table(tool, "poetry")
    project = table(data, "project")
    about = poetry | project
    python = project.get("requires-python") or table(poetry, "dependencies").get("python")
    groups = [
        ("", project.get("dependencies")),
        *table(project, "optional-dependencies").items(),
        *table(data, "dependency-groups").items(),
        *table(tool, "pdm", "dev-dependencies").items(),
        ("dev", table(tool, "uv").get("dev-dependencies")),
        ("build", table(data, "build-system").get("requires")),
    ]
    tasks = {"test": "pytest"} if "pytest" in tool else {}
    for keys in _TASK_TABLES:
        for name, task in table(tool, *keys).items():
            if lines := strings(table(task).get("cmd", task)):
                tasks[name] = " && ".join(lines)
    return Manifest(
        path,
        "python",
        name=string(about.get("name")),
        version=string(about.get("version")),
        description=string(about.get("description")),
        runtime=runtime("Python", python),
        dependencies=(*_requirements(groups), *_poetry_dependencies(poetry)),
        commands=(*table(about, "scripts"), *table(about, "gui-scripts")),
        scripts=tuple(tasks.items()),
    )


def read_setup_cfg(path: str, text: str) -> Manifest:
    sections = _ini_sections(text)
    options = table(sections, "metadata") | table(sections, "options")
    options["extras_require"] = table(sections, "options.extras_require")
    options["entry_points"] = table(sections, "options.entry_points")
    if string(options.get("version")).startswith(("attr:", "file:")):
        del options["version"]
    return _from_setuptools(path, options, configures_pytest="tool:pytest" in sections)


def read_setup_py(path: str, text: str) -> Manifest:
    import ast
    import warnings

    with warnings.catch_warnings(action="ignore"):  # Old files are full of invalid escapes.
        module = ast.parse(text)
    constants: dict[str, object] = {}

    def literal(node: ast.expr | None) -> object:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return constants.get(name)
            case ast.List(items) | ast.Tuple(items):
                return [literal(item) for item in items]
            case ast.BinOp(left, ast.Add(), right):
                return [*array(literal(left)), *array(literal(right))]
            case ast.Dict(keys, values):
                return {string(literal(k)): literal(v) for k, v in zip(keys, values, strict=True)}
        return None

    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                constants[name] = literal(value)
    for node in ast.walk(module):
        match node:
            case ast.Call(ast.Name("setup") | ast.Attribute(_, "setup"), _, [_, *_] as keywords):
                return _from_setuptools(path, {k.arg or "": literal(k.value) for k in keywords})
    return Manifest(path, "python")


def read_requirements(path: str, text: str) -> Manifest:
    *folders, file = path.split("/")
    group = file.rpartition(".")[0].replace("requirements", "").strip("-_.")
    if not group and folders and folders[-1] in ("doc", "docs", "test", "tests"):
        group = folders[-1]
    if group in ("base", "common", "main", "prod", "production"):
        group = ""
    return Manifest(path, "python", dependencies=tuple(_requirements([(group, text)])))


def _requirements(groups: list[tuple[str, Any]]) -> Iterator[Dependency]:
    for group, lines in groups:
        for line in strings(lines):
            requirement = re.split(r"\s(?:#|--)", line, maxsplit=1)[0].rstrip("\\ \t")
            if match := re.match(_REQUIREMENT, requirement):
                yield Dependency(match[1], (match[2] or "").strip("()@ \t"), group)


def _poetry_dependencies(poetry: dict[str, Any]) -> Iterator[Dependency]:
    groups = [("", table(poetry, "dependencies")), ("dev", table(poetry, "dev-dependencies"))]
    groups += [(name, table(body, "dependencies")) for name, body in table(poetry, "group").items()]
    for group, requirements in groups:
        for name, requirement in requirements.items():
            if name != "python":
                for alternative in array(requirement) or [requirement]:
                    yield Dependency(name, version_of(alternative), group)


def _from_setuptools(
    path: str, options: dict[str, Any], *, configures_pytest: bool = False
) -> Manifest:
    groups = [
        ("", options.get("install_requires")),
        *table(options, "extras_require").items(),
        ("test", options.get("tests_require")),
        ("build", options.get("setup_requires")),
    ]
    entry_points = strings(table(options, "entry_points").get("console_scripts"))
    return Manifest(
        path,
        "python",
        name=string(options.get("name")),
        version=string(options.get("version")),
        description=string(options.get("description")),
        runtime=runtime("Python", options.get("python_requires")),
        dependencies=tuple(_requirements(groups)),
        commands=tuple(entry.partition("=")[0].strip() for entry in entry_points),
        scripts=(("test", "pytest"),) if configures_pytest else (),
    )


def _ini_sections(text: str) -> dict[str, dict[str, str]]:
    """Not configparser, which takes quadratic time over runs of spaces and over bad lines."""
    sections: dict[str, dict[str, str]] = {}
    section = None
    uncommented = re.sub(r"(?m)^[ \t]*+[#;].*", "", text).strip()
    for entry in filter(None, re.split(r"\n(?=\S)", uncommented)):
        if header := re.match(r"\[([^\]\n]++)\]", entry):
            section = sections.setdefault(header[1], {})
        elif section is not None and (option := re.match(r"([^=:\n]++)[=:]", entry)):
            section[option[1].strip()] = entry[option.end() :]
        else:
            raise ValueError("neither a section nor an option")
    return sections
