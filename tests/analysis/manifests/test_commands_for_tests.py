import json
import time

import pytest

from devmem.analysis.manifests.read import read_manifest
from devmem.analysis.manifests.test_commands import commands_for_tests

UV = {"pyproject.toml": 'dependency-groups.dev = ["pytest"]', "uv.lock": ""}
GO = {"go.mod": "module m", "doc/a_test.go": ""}
CARGO = {"Cargo.toml": "[workspace]", "Cargo.lock": "", "c/i/Cargo.toml": 'package.name = "ignore"'}
POM = {"pom.xml": "<project/>"}
PHP = {"composer.json": '{"require-dev": {"phpunit/phpunit": "^9"}}'}


def npm(*tools, at="", **scripts):
    scripts = {name.replace("_", ":"): body for name, body in scripts.items()}
    text = json.dumps({"scripts": scripts, "devDependencies": dict.fromkeys(tools, "1")})
    return {f"{at}package.json": text}


def commands(files, tests=(), changed=()):
    tree = {*files, *tests, *changed}
    return commands_for_tests(tests, changed, tree, lambda p: read_manifest(p, files.get(p, "")))


@pytest.mark.parametrize(
    ("files", "test", "expected"),
    [
        (UV, "tests/test_app.py", "uv run pytest tests/test_app.py"),
        ({"tests/conftest.py": ""}, "tests/test_a.py", "pytest tests/test_a.py"),
        ({"manage.py": ""}, "shop/tests.py", "python manage.py test shop.tests"),
        (UV | {"api/setup.py": ""}, "api/test_a.py", "(cd api && uv run pytest test_a.py)"),
        (GO, "doc/a_test.go", "go test ./doc"),
        (GO, "a_test.go", "go test ."),
        (CARGO, "c/i/tests/a.rs", "cargo test -p ignore"),
        (CARGO | {"c/i/Cargo.lock": ""}, "c/i/tests/a.rs", "(cd c/i && cargo test)"),
        (npm("vitest"), "src/a.test.ts", "npx vitest run src/a.test.ts"),
        (npm("vitest", test="jest"), "__tests__/a.js", "npx jest __tests__/a.js"),
        (npm("karma", "mocha", test="grunt test"), "test/specs/a.spec.js", "npm run test"),
        (npm(test="bun test"), "a.test.ts", "bun test ./a.test.ts"),
        (npm(test="./odd-runner --secret"), "a.test.js", "npm run test"),
        (npm("vitest", test_bun="bun test rt/bun/*"), "rt/bun/a.test.ts", "npm run test:bun"),
        (npm("jest", "@playwright/test"), "e2e/a.spec.ts", "npx playwright test e2e/a.spec.ts"),
        (
            npm("vitest") | npm(at="my app/") | {"pnpm-lock.yaml": ""},
            "my app/a.test.ts",
            "(cd 'my app' && pnpm exec vitest run a.test.ts)",
        ),
        (POM, "src/test/FooTest.java", "mvn test -Dtest=FooTest"),
        (POM | {"a/pom.xml": "", "mvnw": ""}, "a/ATest.java", "./mvnw test -pl a -Dtest=ATest"),
        ({"build.gradle": "", "gradlew": ""}, "FooTest.kt", "./gradlew test --tests FooTest"),
        ({"a/build.gradle": "", "gradlew": ""}, "a/ATest.kt", "./gradlew :a:test --tests ATest"),
        ({"t/A.Tests.csproj": ""}, "t/FooTests.cs", "dotnet test t/A.Tests.csproj"),
        ({"Gemfile": "gem 'rspec'"}, "spec/a_spec.rb", "bundle exec rspec spec/a_spec.rb"),
        ({"Gemfile": "", "bin/rails": ""}, "test/a_test.rb", "bin/rails test test/a_test.rb"),
        (PHP, "tests/FooTest.php", "vendor/bin/phpunit tests/FooTest.php"),
        ({"CMakeLists.txt": "enable_testing()"}, "tests/test_a.cc", "ctest"),
        ({"Makefile": "test:\n\t./run"}, "tests/test_a.c", "make test"),
    ],
)
def test_a_test_file_runs_with_the_projects_own_runner(files, test, expected):
    assert commands(files, [test]) == (expected,)


@pytest.mark.parametrize(
    ("files", "changed", "expected"),
    [
        (UV, ["src/app.py"], "uv run pytest"),
        (npm(test="tsc && vitest") | {"bun.lock": ""}, ["src/a.ts"], "bun run test"),
        (GO, ["doc/a.go", "untested/b.go"], "go test ./doc"),
        (GO, ["go.sum"], "go test ./..."),
        (CARGO, ["c/i/src/lib.rs", "Cargo.lock"], "cargo test -p ignore"),
        ({"A.sln": "", "t/A.Tests.csproj": ""}, ["src/A.cs"], "dotnet test"),
    ],
)
def test_without_test_files_the_changed_package_is_tested(files, changed, expected):
    assert commands(files, changed=changed) == (expected,)


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        (UV, "README.md"),
        ({"pyproject.toml": "[broken"}, "a.py"),
        (UV | {"examples/a/pyproject.toml": ""}, "examples/a/app.py"),
        (npm("vitest") | npm(at="bench/"), "bench/a.ts"),
        (npm(test='echo "Error: no test specified" && exit 1'), "a.js"),
        ({"Makefile": "all:", "CMakeLists.txt": "project(a)"}, "a.c"),
    ],
)
def test_no_evidence_of_a_runner_gives_no_command(files, changed):
    assert commands(files, changed=[changed]) == ()


def test_helpers_fixtures_and_deleted_tests_are_not_passed():
    support = ["tests/conftest.py", "tests/util.py", "tests/fixtures/test_x.py", "tests/a.json"]
    assert commands(UV, [*support, "tests/test_a.py"]) == ("uv run pytest tests/test_a.py",)
    assert commands(UV, support) == ("uv run pytest",)
    deleted = commands_for_tests(["test_a.py"], [], UV, lambda p: read_manifest(p, UV[p]))
    assert deleted == ("uv run pytest",)


def test_awkward_names_are_quoted_or_guarded():
    assert commands(UV, ["-p/test_a.py", "test_$(b).py", "test_\n.py"]) == (
        "uv run pytest ./-p/test_a.py 'test_$(b).py'",
    )


def test_many_files_collapse_to_folders():
    two_folders = [f"tests/{folder}/test_{n}.py" for folder in "ab" for n in range(4)]
    many_folders = [f"tests/{n}/test_a.py" for n in range(7)]
    assert commands(UV, two_folders) == ("uv run pytest tests/a tests/b",)
    assert commands(UV, many_folders) == ("uv run pytest tests",)
    assert commands(UV, [*many_folders, "test_top.py"]) == ("uv run pytest",)


def test_at_most_three_commands_with_the_busiest_package_first():
    files = {f"{name}/go.mod": "module m" for name in "abcd"}
    found = commands(files, [*(f"{name}/a_test.go" for name in "abcd"), "d/b_test.go"])
    assert found == ("(cd d && go test .)", "(cd a && go test .)", "(cd b && go test .)")


def test_a_sweep_over_many_untested_packages_is_answered_quickly():
    files = {f"p{n}/{name}": "{}" for n in range(1000) for name in ("package.json", *"abcdefghij")}
    started = time.process_time()
    assert commands(files, changed=[f"p{n}/a.ts" for n in range(1000)]) == ()
    assert time.process_time() - started < 0.5
