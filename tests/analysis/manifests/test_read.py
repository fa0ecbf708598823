import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devmem.analysis.manifests.read import is_lockfile, is_manifest, read_manifest

SHA = "0123456789abcdef" * 2 + "01234567"
# Path: the text, then its dependencies as `name|version|group`, then other fields.
SAMPLES = {
    "pyproject.toml": (
        """[project]
name = "shop"
requires-python = ">=3.10"
dependencies = ["flask[async] >=3.0,<4", "tomli; python_version < '3.11'", 7]
optional-dependencies.pg = ["psycopg (>=3)"]
scripts.shop = "shop:main"
[dependency-groups]
dev = ["pytest", {include-group = "docs"}]
[tool.pytest.ini_options]
""",
        ["flask|>=3.0,<4|", "tomli||", "psycopg|>=3|pg", "pytest||dev"],
        {"runtime": "Python >=3.10", "commands": ("shop",), "scripts": (("test", "pytest"),)},
    ),
    "poetry/pyproject.toml": (
        """[tool.poetry]
name = "old"
dependencies = {python = "^3.9", httpx = {version = "^0.27"}}
group.lint.dependencies.ruff = "*"
""",
        ["httpx|^0.27|", "ruff|*|lint"],
        {"name": "old", "runtime": "Python ^3.9"},
    ),
    "setup.cfg": (
        """[metadata]
name = shop
version = attr: shop.__version__
[options]
install_requires =
    click>=8
# why
    rich
[options.extras_require]
test = pytest
[options.entry_points]
console_scripts =
    shop = shop:main
""",
        ["click|>=8|", "rich||", "pytest||test"],
        {"name": "shop", "version": "", "commands": ("shop",)},
    ),
    "setup.py": (
        """NEEDS = ["six>=1", compute()]
setuptools.setup(name="shop", version=find("\\d"), install_requires=NEEDS,
                 extras_require={"x": ["lxml"]}, **more)
""",
        ["six|>=1|", "lxml||x"],
        {"name": "shop", "version": ""},
    ),
    "requirements/dev.txt": (
        "-r base.txt\n# note\nruff==0.5 \\\n  --hash=sha256:00\nmypy  # types\ngit+https://a.test/b\n",
        ["ruff|==0.5|dev", "mypy||dev"],
        {},
    ),
    "package.json": (
        '\ufeff{"name": "@a/b", "bin": "cli.js", "engines": {"node": ">=20"}, "scripts": {"t": 1},'
        '"dependencies": {"hono": "^4"}, "devDependencies": {"vitest": "3"}}',
        ["hono|^4|", "vitest|3|dev"],
        {"commands": ("b",), "runtime": "Node >=20", "scripts": ()},
    ),
    "Cargo.toml": (
        """package = {name = "rg", version.workspace = true}
[workspace]
package.version = "2.0.0"
dependencies.log = "0.4"
[target.'cfg(unix)'.dev-dependencies]
c = {package = "libc", version = "0.2"}
""",
        ["log|0.4|", "libc|0.2|dev"],
        {"name": "rg", "version": "2.0.0"},
    ),
    "go.mod": (
        "module a.test/m\r\ngo 1.22\r\nrequire a.test/x v1.0.0\r\nrequire (\r\n"
        "\ta.test/y v0.2.0 // indirect\r\n)\r\nexclude (\r\n\ta.test/z v1.0.0\r\n)\r\n",
        ["a.test/x|v1.0.0|", "a.test/y|v0.2.0|indirect"],
        {"name": "a.test/m", "runtime": "Go 1.22"},
    ),
    "Gemfile": (
        """ruby "3.3.0"
group :test do
  if ENV["CI"]
    gem "simplecov"
  end
  gem 'rspec', require: false
end
gem "rails", "~> 7.1", ">= 7.1.2"
gem "pry", group: :development
""",
        ["simplecov||test", "rspec||test", "rails|~> 7.1, >= 7.1.2|", "pry||dev"],
        {"runtime": "Ruby 3.3.0"},
    ),
    "shop.gemspec": (
        """s.name = "shop"
s.summary = "Bob's shop"
s.add_dependency "rack", ">= 2"
s.add_development_dependency(%q<rake>.freeze, ["~> 13"])
""",
        ["rack|>= 2|", "rake|~> 13|dev"],
        {"name": "shop", "description": "Bob's shop"},
    ),
    "composer.json": (
        '{"require": {"php": "^8.2", "slim/slim": "^4"}, "require-dev": [], "bin": ["bin/x"]}',
        ["slim/slim|^4|"],
        {"runtime": "PHP ^8.2", "commands": ("x",)},
    ),
    "pom.xml": (
        """<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="urn:pom"><artifactId>shop</artifactId>
<properties><java.version>21</java.version><j>4.13</j></properties><dependencies><dependency>
<groupId>junit</groupId><artifactId>junit</artifactId><version>${j}</version><scope>test</scope>
</dependency></dependencies></project>""",
        ["junit:junit|4.13|test"],
        {"name": "shop", "runtime": "Java 21"},
    ),
    "build.gradle.kts": (
        """val ktor = "2.3"
    id("io.ktor.plugin") version "2.3.1"
    implementation("io.ktor:core:$ktor")
    testImplementation group: 'junit', name: 'junit', version: '4.13'
    // api("gone:gone:1")
    jvmToolchain(17)
""",
        ["io.ktor.plugin|2.3.1|build", "io.ktor:core|2.3|", "junit:junit|4.13|test"],
        {"runtime": "Java 17"},
    ),
    "gradle/libs.versions.toml": (
        'versions.k = "2"\n[libraries]\na = {module = "g:a", version.ref = "k"}\nb = "g:b:1"',
        ["g:a|2|", "g:b|1|"],
        {},
    ),
    "src/Shop.csproj": (
        "<Project><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>"
        '<ItemGroup><PackageReference Include="Dapper" Version="2.1"/></ItemGroup></Project>',
        ["Dapper|2.1|"],
        {"name": "Shop", "runtime": ".NET net8.0"},
    ),
    "CMakeLists.txt": (
        "project(shop\n VERSION 1.2)\nfind_package(Boost 1.80 REQUIRED)\n# find_package(X)\n",
        ["Boost|1.80|"],
        {"name": "shop", "version": "1.2", "scripts": ()},
    ),
    "Makefile": ("CC := cc\ntest: all\n\t./run\n", [], {"scripts": (("test", "make test"),)}),
    "Dockerfile": (
        "ARG V=3.12\nFROM --platform=x python:${V}-slim AS base\nFROM base\nFROM a.test:5000/b\n",
        ["python|3.12-slim|image", "a.test:5000/b||image"],
        {},
    ),
    ".github/workflows/ci.yml": (
        f"- uses: a/b@{SHA} # v4.2\n  uses: 'c/d@v1' # 2 is broken\n- uses: ./local\n"
        "- uses: c/d@v1\n# uses: e/f@v1\n",
        ["a/b|v4.2|ci", "c/d|v1|ci"],
        {},
    ),
    ".pre-commit-config.yaml": (
        f"- repo: local\n- repo: https://a.test/psf/black.git\n  rev: {SHA}  # frozen: 24.1\n"
        "- rev: 'v2'\n  repo: git@a.test:x/y\n",
        ["psf/black|24.1|dev", "x/y|v2|dev"],
        {},
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_reads_dependencies_and_facts(path):
    text, dependencies, facts = SAMPLES[path]
    manifest = read_manifest(path, text)
    assert is_manifest(path)
    assert [f"{d.name}|{d.version}|{d.group}" for d in manifest.dependencies] == dependencies
    assert {field: getattr(manifest, field) for field in facts} == facts


@pytest.mark.parametrize(
    "path", ["a/requirements.md", "Dockerfile.dockerignore", "dockerfile.py", "ci.yml", "uv.lock"]
)
def test_lookalikes_are_not_manifests(path):
    assert not is_manifest(path)
    assert read_manifest(path, "") is None


def test_lock_files_are_recognised_even_if_not_parsed():
    locks = ["a/go.sum", "flake.lock", "bun.lockb", "packages.lock.json", "pylock.toml"]
    assert list(filter(is_lockfile, [*locks, "lock.py", "clock.json", "go.mod"])) == locks


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", "[project"),
        ("pyproject.toml", "a." * 5000 + "a = 1"),
        ("Cargo.toml", "a = " + "[" * 5000),
        ("package.json", "[]"),
        ("package.json", '{"a":' * 50_000),
        ("setup.py", "print 'old'"),
        ("setup.py", "-" * 50_000 + "1"),
        ("setup.cfg", "no section"),
        ("pom.xml", '<!DOCTYPE p [<!ENTITY a "b">]><project>&a;</project>'),
        ("a.csproj", "<Project>"),
        ("go.mod", "module m\nrequire (\n"),
        ("requirements.txt", "<<<<<<< HEAD\na==1\n=======\na==2\n>>>>>>> topic\n"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_files_give_none(path, text):
    assert read_manifest(path, text) is None


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(list(SAMPLES)), st.integers(0, 300), st.integers(0, 20), st.text(max_size=4))
def test_damaged_files_never_raise(path, at, removed, inserted):
    text = SAMPLES[path][0]
    manifest = read_manifest(path, text[:at] + inserted + text[at + removed :])
    assert manifest is None or manifest.path == path


@pytest.mark.parametrize("value", [1, True, [[1]], {"a": [1]}, "text"])
def test_fields_of_the_wrong_type_are_ignored(value):
    keys = ["project", "tool", "dependency-groups", "package", "target", "bin", "libraries"]
    toml = "\n".join(f"{key} = {json.dumps(value).replace(':', '=')}" for key in keys)
    for path in ("pyproject.toml", "Cargo.toml", "libs.versions.toml"):
        assert read_manifest(path, toml).dependencies == ()
    text = json.dumps(dict.fromkeys(["engines", "bin", "scripts", "require"], value))
    for path in ("package.json", "composer.json"):
        assert read_manifest(path, text).runtime == ""
