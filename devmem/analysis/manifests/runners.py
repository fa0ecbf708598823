"""How each ecosystem runs tests.

A runner gets a package's folder and, relative to it, either the test files to run or the files that
changed. It gives no command unless the repository shows that the tool is in use.
"""

import re
from posixpath import basename, dirname, join, splitext

from devmem.analysis.folders import folders_above, upwards
from devmem.analysis.manifests.layout import (
    MOST_ARGUMENTS,
    Layout,
    collapsed,
    command,
    guarded,
    relative,
)

_PYTHON_MANIFESTS = (
    *("pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", "tests/requirements.txt"),
    *(
        form.format(group)
        for group in ("dev", "test", "tests")
        for form in ("requirements-{}.txt", "requirements_{}.txt", "{}-requirements.txt")
    ),
    *("requirements/dev.txt", "requirements/test.txt", "requirements/tests.txt"),
)
_PYTHON_PREFIXES = {
    "uv.lock": "uv run ",
    "poetry.lock": "poetry run ",
    "pdm.lock": "pdm run ",
    "Pipfile": "pipenv run ",
}
# How to run a script, and how to run an installed program.
_NODE_MANAGERS = {
    "bun.lock": ("bun run", "bunx"),
    "bun.lockb": ("bun run", "bunx"),
    "pnpm-lock.yaml": ("pnpm run", "pnpm exec"),
    "yarn.lock": ("yarn run", "yarn"),
    "package-lock.json": ("npm run", "npx"),
}
_NODE_PROGRAMS = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha", "ava": "ava"}
_NODE_RUNNER = r"(?<![\w./-])(vitest|jest|mocha|ava|bun test|deno test|node --test)(?![\w.:/-])"


def python(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    if folder and not tests and not layout.holds(folder, r"test.*\.py$"):
        return []
    prefix = _PYTHON_PREFIXES.get(_nearest_name(layout, folder, *_PYTHON_PREFIXES), "")
    script = layout.scripts(folder, "pyproject.toml", "setup.cfg").get("test", "")
    places = [folder, join(folder, "tests"), *(dirname(join(folder, test)) for test in tests)]
    if (
        "pytest" in script
        or any(layout.nearest(place, "conftest.py", "pytest.ini") is not None for place in places)
        or any(n.startswith("pytest") for n in layout.dependencies(folder, *_PYTHON_MANIFESTS))
    ):
        return [command(folder, f"{prefix}pytest", collapsed(tests))]
    if layout.has(folder, "manage.py"):
        labels = [path.removesuffix(".py").replace("/", ".") for path in collapsed(tests)]
        return [command(folder, f"{prefix}python manage.py test", labels)]
    if "unittest" in script:
        return [command(folder, f"{prefix}python -m unittest", _few(tests))]
    sessions = {"tox.ini": "tox", "noxfile.py": "nox"}
    return [command(folder, prefix + s) for f, s in sessions.items() if layout.has(folder, f)][:1]


def node(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    lock = _nearest_name(layout, folder, *_NODE_MANAGERS)
    run, execute = _NODE_MANAGERS[lock or "package-lock.json"]
    scripts = layout.scripts(folder, "package.json")
    installed = layout.dependencies(folder, "package.json")
    runner = _node_runner(scripts.get("test", ""))
    # Beside Karma, which runs them in a browser, nothing says which tests are another runner's.
    if not runner and "karma" not in installed:
        runner = next((name for name in _NODE_PROGRAMS if name in installed), "")
    runner = runner or ("deno test" if layout.has(folder, "deno.json", "deno.jsonc") else "")
    commands = []
    claimed: set[str] = set()
    for name, body in scripts.items():
        if name.startswith("test:") and _node_runner(body) not in ("", runner):
            # Another runner's script names the folders that the usual runner cannot run.
            words = (word.partition("*")[0].removeprefix("./") for word in body.split())
            named = {word.rstrip("/") for word in words if "/" in word.rstrip("/")}
            if own := {t for t in tests if not named.isdisjoint(upwards(t))} - claimed:
                commands.append(command(folder, run, [name]))
                claimed |= own
    rest = [test for test in tests if test not in claimed]
    if "@playwright/test" in installed:
        browser = [t for t in rest if not runner or re.search(r"\b(?:e2e|playwright)\b", t)]
        if browser:
            commands.append(command(folder, f"{execute} playwright test", collapsed(browser)))
            rest = sorted(set(rest).difference(browser))
    if tests and not rest:
        return commands
    program = f"{execute} {_NODE_PROGRAMS[runner]}" if runner in _NODE_PROGRAMS else runner
    takes_folders = runner not in ("mocha", "node --test")
    arguments = collapsed(rest) if takes_folders else _few(rest)
    if runner == "bun test":  # Without `./` it takes a path for a filter.
        arguments = [f"./{argument.removeprefix('./')}" for argument in arguments]
    has_script = "no test specified" not in scripts.get("test", "no test specified")
    if not (tests or has_script or layout.holds(folder, r"(?:test|spec).*\.[cm]?[jt]sx?$")):
        return []
    if runner and (arguments or not has_script):
        return [command(folder, program, arguments), *commands]
    return [command(folder, f"{run} test"), *commands] if has_script else commands


def go(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    packages = {dirname(path) for path in tests or changed}
    everything = not tests and any(not path.endswith(".go") for path in changed)
    if not tests:
        tested = {dirname(path) for path in layout.tree if path.endswith("_test.go")}
        packages = {p for p in packages if join(folder, p).rstrip("/") in tested}
        if not tested or not (packages or everything):
            return []
    if everything or len(packages) > MOST_ARGUMENTS:
        return [command(folder, "go test ./...")]
    return [command(folder, "go test", (f"./{p}" if p else "." for p in sorted(packages)))]


def cargo(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    """The whole package: a file under tests/ is often a module of another, not a target."""
    name = "".join(manifest.name for manifest in layout.manifests(folder, "Cargo.toml"))
    workspace = layout.nearest(folder, "Cargo.lock")
    if workspace is None:
        workspace = [above for above in upwards(folder) if layout.has(above, "Cargo.toml")][-1]
    if workspace == folder or not re.fullmatch(r"\w[\w-]*", name):
        return [command(folder, "cargo test")]
    return [command(workspace, "cargo test -p", [name])]


def jvm(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    classes = sorted({splitext(basename(test))[0] for test in tests})
    classes = classes if len(classes) <= MOST_ARGUMENTS else []
    if not tests and not layout.holds(folder, "src/test/"):
        return []
    if layout.has(folder, "pom.xml"):
        root = [above for above in upwards(folder) if layout.has(above, "pom.xml")][-1]
        arguments = ["-pl", guarded(relative(folder, root))] if folder != root else []
        arguments += [f"-Dtest={','.join(classes)}"] if classes else []
        return [command(root, "./mvnw test" if layout.has(root, "mvnw") else "mvn test", arguments)]
    top = layout.nearest(folder, "settings.gradle", "settings.gradle.kts", "gradlew")
    root = folder if top is None else top
    task = "test" if root == folder else f":{relative(folder, root).replace('/', ':')}:test"
    filters = [word for name in classes for word in ("--tests", name)]
    return [
        command(root, "./gradlew" if layout.has(root, "gradlew") else "gradle", [task, *filters])
    ]


def dotnet(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    projects = sorted(path for path in layout.tree if path.endswith((".csproj", ".fsproj")))
    testing = [path for path in projects if re.search(r"(?:Tests?|Specs?)\b", basename(path))]
    above = {parent for test in tests for parent in folders_above(test)}
    if own := [path for path in testing if dirname(path) in above]:
        return [command("", "dotnet test", [guarded(path)]) for path in own]
    if testing and any("/" not in p and p.endswith((".sln", ".slnx")) for p in layout.tree):
        return ["dotnet test"]
    return [command("", "dotnet test", [guarded(path)]) for path in testing if len(testing) == 1]


def ruby(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    specs = [test for test in tests if test.endswith("_spec.rb")]
    others = [test for test in tests if not test.endswith("_spec.rb")]
    installed = layout.dependencies(folder, "Gemfile")
    uses_rspec = layout.has(folder, ".rspec", "spec/spec_helper.rb") or any(
        name.startswith("rspec") for name in installed
    )
    if uses_rspec and (specs or not tests):
        return [command(folder, "bundle exec rspec", collapsed(specs))]
    if layout.has(folder, "bin/rails"):
        return [command(folder, "bin/rails test", collapsed(others))]
    if len(others) == 1:
        return [command(folder, "bundle exec ruby -Ilib -Itest", _few(others))]
    if layout.has(folder, "Rakefile") and (others or layout.has(folder, "test/test_helper.rb")):
        return [command(folder, "bundle exec rake test")]
    return []


def php(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    installed = layout.dependencies(folder, "composer.json")
    if "pestphp/pest" in installed:
        return [command(folder, "vendor/bin/pest", collapsed(tests))]
    if "phpunit/phpunit" in installed or layout.has(folder, "phpunit.xml", "phpunit.xml.dist"):
        # Before version 10, PHPUnit ignores every path but the first.
        return [command(folder, "vendor/bin/phpunit", collapsed(tests, limit=1))]
    has_script = "test" in layout.scripts(folder, "composer.json")
    return [command(folder, "composer test")] if has_script else []


def cmake(layout: Layout, folder: str, tests: list[str], changed: list[str]) -> list[str]:
    return ["ctest"] if any(layout.scripts(f, "CMakeLists.txt") for f in upwards(folder)) else []


def make(layout: Layout, folder: str) -> list[str]:
    for above in upwards(folder):
        targets = layout.scripts(above, "Makefile")
        for target in ("test", "tests", "check"):
            if target in targets:
                return [command(above, f"make {target}")]
    return []


def _few(files: list[str]) -> list[str]:
    """For runners that take no folders: the files, or everything if there are too many."""
    return collapsed(files) if len(files) <= MOST_ARGUMENTS else []


def _nearest_name(layout: Layout, folder: str, *names: str) -> str:
    return next((n for above in upwards(folder) for n in names if layout.has(above, n)), "")


def _node_runner(script: str) -> str:
    match = re.search(_NODE_RUNNER, script)
    return match[1] if match else ""
