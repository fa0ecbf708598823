"""What a build must not claim."""

import pytest

RISKS, TESTS = "Risks & Tradeoffs", "Test & Validation Plan"
CRATE = {"Cargo.toml": '[package]\nname = "shop"\n'}
PACKAGE = '[project]\nname = "shop"\ndependencies = ["anyio"]\n'
CSPROJ = '<Project><ItemGroup><PackageReference Include="Moq" Version="§" /></ItemGroup></Project>'


def edit(build_of, path, template, old, new, beside=()):
    before = {**dict(beside), path: template.replace("§", old)}
    return build_of(before, {path: template.replace("§", new)}).sections


def test_a_comment_outside_any_symbol_is_no_product_code(build_of):
    sections = edit(build_of, "shop/cart.py", "# §\nimport os\n", "Old.", "New.")
    assert sections["Architecture"] == "No product code changed."
    assert sections["Regeneration Prompt"] == "Nothing to regenerate."


@pytest.mark.parametrize(("root", "is_public"), [("src/main.rs", False), ("src/lib.rs", True)])
def test_only_a_rust_library_has_public_signatures(build_of, root, is_public):
    beside = {**CRATE, root: "pub mod cart;\n"}
    sections = edit(build_of, "src/cart.rs", "pub fn total(§) {}\n", "", "a: u8", beside)
    assert ("public signature" in sections[RISKS]) is is_public


def test_tests_that_a_rust_macro_makes_are_not_called_unchanged(build_of):
    source = "fn total() -> u8 { § }\n#[cfg(test)]\ncases! { one: § }\n"
    assert "No test" not in edit(build_of, "src/lib.rs", source, "1", "2", CRATE)[TESTS]


def test_a_fixture_is_not_test_code(build_of):
    plan = edit(build_of, "tests/cart.json", "[§]\n", "1", "2")[TESTS]
    assert plan == "- Changed 1 other file among the tests: `tests/cart.json`"


@pytest.mark.parametrize(
    ("path", "template"),
    [("test/Shop.Tests/Shop.Tests.csproj", CSPROJ), ("Gemfile", "gemspec\ngem 'slim', '§'\n")],
)
def test_what_only_tests_and_tools_need_is_a_development_dependency(build_of, path, template):
    sections = edit(build_of, path, template, "1.0", "2.0")
    assert "- Development and optional dependencies" in sections["Summary"]
    assert sections[RISKS] == "None found."


@pytest.mark.parametrize(("package", "is_needed"), [(PACKAGE, False), ("[tool.ruff]\n", True)])
def test_requirements_beside_a_package_are_not_its_run_time_needs(build_of, package, is_needed):
    beside = {"pyproject.toml": package}
    sections = edit(build_of, "requirements.txt", "anyio\n§", "", "mypy\n", beside)
    assert ("run time" in sections[RISKS]) is is_needed


def test_a_class_that_is_rewritten_as_it_moves_is_not_removed(build_of):
    old = "<?php\nclass Cart implements Readable { function read() { return 1; } }\n"
    new = "<?php\n/** Holds goods. */\nfinal class Cart extends Bag\n{\n  use Totals;\n}\n"
    build = build_of({"src/Old/Cart.php": old}, {"src/Old/Cart.php": None, "src/Cart.php": new})
    assert "moved `Cart` here" in build.sections["Summary"]


def test_a_member_of_a_removed_class_is_not_renamed_into_another(build_of):
    method = "    def __exit__(self):\n        get_loop().run(self.stop(), self.wait(), now)\n"
    kept = "class Client:\n    url = 1\n"
    before = {"shop/a.py": f"class Context:\n{method}", "shop/b.py": kept}
    build = build_of(before, {"shop/a.py": None, "shop/b.py": kept + method})
    assert "renamed" not in build.sections["Summary"] + build.sections[RISKS]


@pytest.mark.parametrize(
    ("path", "template", "line", "beside"),
    [
        ("src/Shop/A.cs", "§class A {}\n", "using Shop.Elsewhere;\n", "src/Shop/Shop.csproj"),
        ("src/cart.rs", "§fn f() {}\n", "use cart::Total;\n", "src/main.rs"),
        ("Shop/Http/A.php", "<?php\n§class A {}\n", "use Shop\\Http\\Gone;\n", "composer.json"),
    ],
)
def test_a_name_of_the_project_is_no_outside_package(build_of, path, template, line, beside):
    assert "{{" not in edit(build_of, path, template, "", line, {beside: ""})["Architecture"]


def test_a_class_that_moves_out_to_a_package_leaves_no_stale_import(build_of):
    before = {
        "composer.json": '{"require": {}}',
        "src/Stream/Stream.php": "<?php\nnamespace Shop\\Stream;\nclass Stream {}\n",
        "src/Cart.php": "<?php\nuse Shop\\Stream\\Stream;\n",
    }
    after = {"composer.json": '{"require": {"shop/streams": "1"}}', "src/Stream/Stream.php": None}
    assert "still imported" not in build_of(before, after).sections[RISKS]


def test_a_python_variable_is_not_called_a_constant(build_of):
    summary = edit(build_of, "shop/a.py", "import os\n§", "", "mode = 1\nMOST = 2\n")["Summary"]
    assert "added `mode`" in summary
    assert "added constant `MOST`" in summary


def test_an_inherited_comment_is_not_quoted(build_of):
    method = "/** {@inheritdoc} */\nfunction read() {}\n"
    summary = edit(build_of, "src/A.php", "<?php\nclass A {\n§}\n", "", method)["Summary"]
    assert "added method `A.read`\n" in summary
