import pytest

from devmem.analysis.manifests.read import dependency_changes
from devmem.records.project import DependencyChange as Change

# `VERSION` stands for that of the package, and of the project itself where the format lists it.
LOCKS = [
    (
        "uv.lock",
        '[[package]]\nname = "left"\nversion = "VERSION"\nsource = { registry = "r" }\n'
        'dependencies = [\n    { name = "x" },\n]\n\n'
        '[[package]]\nname = "me"\nversion = "VERSION"\nsource = { editable = "." }\n',
    ),
    ("poetry.lock", '[[package]]\r\ncategory = "main"\r\nname = "left"\r\nversion = "VERSION"\r\n'),
    (
        "Cargo.lock",
        '[[package]]\nname = "left"\nversion = "VERSION"\nsource = "registry+r"\n\n'
        '[[package]]\nname = "me"\nversion = "VERSION"\n',
    ),
    (
        "package-lock.json",
        '{"packages": {"": {"version": "VERSION"},'
        '"node_modules/a/node_modules/left": {"version": "VERSION"}}}',
    ),
    ("package-lock.json", '{"dependencies": {"left": {"version": "VERSION"}}}'),
    ("yarn.lock", '# yarn lockfile v1\n\nleft@^1, left@*:\n  version "VERSION"\n'),
    ("yarn.lock", '__metadata:\n  version: 8\n\n"left@npm:*":\n  version: VERSION\n'),
    ("pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n\n  /left/VERSION_react@18.0.0:\n"),
    ("pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n\n  /left@VERSION(react@18.0.0):\n"),
    ("pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n\n  left@VERSION:\n"),
    ("bun.lock", '{"lockfileVersion": 1, "packages": {"a/left": ["left@VERSION", ""],}}'),
    (
        "Gemfile.lock",
        "PATH\n  specs:\n    me (VERSION)\n\n"
        "GEM\n  specs:\n    left (VERSION-x86_64-linux)\n      rack (>= VERSION)\n",
    ),
    ("composer.lock", '{"packages": [], "packages-dev": [{"name": "left", "version": "VERSION"}]}'),
]


@pytest.mark.parametrize(("path", "form"), LOCKS, ids=[path for path, _ in LOCKS])
def test_lock_files_show_bumps_additions_and_removals(path, form):
    old, new = form.replace("VERSION", "1.9.0"), form.replace("VERSION", "2.0.1")
    assert dependency_changes(path, old, new) == (Change("left", "1.9.0", "2.0.1", "locked", True),)
    assert dependency_changes(path, "", new) == (Change("left", None, "2.0.1", "locked"),)
    assert dependency_changes(path, old, "") == (Change("left", "1.9.0", None, "locked"),)
    assert dependency_changes(path, old, "garbage") == ()


def test_only_the_copy_that_moved_is_reported():
    def lock(*versions):
        return "".join(f'"@a/b@^{v}":\n  version "{v}"\n\n' for v in versions)

    changes = dependency_changes("yarn.lock", lock("1.0.0", "2.0.0"), lock("1.0.0", "2.1.0"))
    assert changes == (Change("@a/b", "2.0.0", "2.1.0", "locked"),)


@pytest.mark.parametrize(
    ("before", "after", "major"),
    [
        (">=1.9", ">=2", True),
        ("<3,>=1", "<3,>=2", True),
        (">=1,<2", ">=1,<3", False),
        ("==0.9", "==0.10", False),
        ("==2024.8.30", "==2025.1.31", False),
        ("", ">=2", False),
    ],
)
def test_major_follows_the_lower_bound(before, after, major):
    changes = dependency_changes("requirements.txt", f"a{before}", f"a{after}")
    assert changes == (Change("a", before, after, "", major),)


def test_respelling_and_reordering_change_nothing():
    assert dependency_changes("requirements.txt", "A_b >= 1\nc", "c\na-b>=1") == ()


def test_a_go_major_version_is_a_bump_of_the_same_module():
    old, new = "module m\nrequire a.test/x v1.5.0", "module m\nrequire a.test/x/v2 v2.0.0"
    assert dependency_changes("go.mod", old, new) == (
        Change("a.test/x/v2", "v1.5.0", "v2.0.0", "", True),
    )


def test_a_malformed_side_does_not_look_like_removal():
    old = '{"dependencies": {"a": "1"}}'
    assert dependency_changes("package.json", old, "{") == ()
    assert dependency_changes("package.json", old, "") == (Change("a", "1", None),)
    assert dependency_changes("flake.lock", "{}", "[]") == ()


def test_a_go_module_that_gains_or_loses_indirect_has_not_changed():
    direct = "module m\nrequire a.test/x v1.5.0"
    assert dependency_changes("go.mod", direct, f"{direct} // indirect") == ()
    assert dependency_changes("go.mod", f"{direct} // indirect", direct) == ()


def test_what_a_maven_plugin_depends_on_is_for_the_build():
    pom = (
        "<project><build><plugins><plugin><dependencies><dependency><artifactId>a</artifactId>"
        "</dependency></dependencies></plugin></plugins></build></project>"
    )
    assert dependency_changes("pom.xml", "", pom) == (Change("a", None, "", "build"),)


def test_a_gradle_dependency_in_a_block_comment_is_gone():
    old = "include 'a/**'\nimplementation 'a:b:1'\n"
    new = "include 'a/**'\n/*\nimplementation 'a:b:1'\n*/\n"
    assert dependency_changes("build.gradle", old, new) == (Change("a:b", "1", None),)


def test_requirements_that_setup_py_adds_up_are_still_there():
    old, new = "setup(install_requires=['a'])", "setup(install_requires=['a'] + platform_needs())"
    assert dependency_changes("setup.py", old, new) == ()


def test_a_go_major_version_that_was_indirect_before_is_still_an_upgrade():
    old = "module m\nrequire a.test/x.v2 v2.0.0\nrequire a.test/x.v3 v3.0.0 // indirect"
    new = "module m\nrequire a.test/x.v3 v3.0.0"
    assert dependency_changes("go.mod", old, new)[0].major


@pytest.mark.parametrize(
    ("path", "text", "group"),
    [
        ("build.gradle", "compileOnly 'a:b'\nannotationProcessor 'a:b'", "build"),
        ("Gemfile", "group :production do\n  gem 'pg'\nend", ""),
        (
            "pom.xml",
            "<project><dependencyManagement><dependencies><dependency><artifactId>a</artifactId>"
            "</dependency></dependencies></dependencyManagement></project>",
            "managed",
        ),
    ],
)
def test_only_what_is_deployed_counts_as_needed_at_run_time(path, text, group):
    assert [each.group for each in dependency_changes(path, "", text)] == [group]


def test_a_python_import_in_a_dockerfile_is_no_image():
    new = "FROM python:3\nRUN python - <<END\nfrom os import path\nEND\n"
    assert dependency_changes("Dockerfile", "FROM python:3\n", new) == ()
