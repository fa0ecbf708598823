import pytest

from devmem.render.signatures import signature_difference

RISKS, TESTS = "Risks & Tradeoffs", "Test & Validation Plan"
TOTAL = "def cart_total(prices):\n    kept = [p for p in prices if p]\n    return sum(kept)\n"
ROUNDED = TOTAL.replace("sum(kept)", "round(sum(kept))")
CALLER = "from shop.cart import cart_total\n\ndef pay(prices):\n    return cart_total(prices)\n"
SHOP = {"shop/__init__.py": "", "shop/cart.py": TOTAL, "shop/pay.py": CALLER}


def manifest(*dependencies, version="1.0"):
    return f'[project]\nname = "shop"\nversion = "{version}"\ndependencies = {list(dependencies)}\n'


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def go(): pass"),
        ("a.js", "function go() {}"),
        ("a.ts", "export const go = (): void => {}"),
        ("a.go", "package a\nfunc go_() {}"),
        ("a.rs", "fn go() {}"),
        ("A.java", "class go {}"),
        ("a.c", "void go(void) {}"),
        ("a.cpp", "class go {};"),
        ("A.cs", "class go {}"),
        ("a.rb", "def go\nend"),
        ("a.php", "<?php function go() {}"),
    ],
)
def test_every_parsed_language_gives_symbols(build_of, path, source):
    (symbol,) = build_of({}, {path: source + "\n"}).data.symbols
    assert (symbol.change, symbol.path, symbol.name.rstrip("_")) == ("added", path, "go")


def test_another_language_gives_a_file_level_build(build_of):
    build = build_of({}, {"Main.kt": "fun main() {}\n"})
    assert build.data.symbols == ()
    assert build.sections["Files Changed"] == "- `Main.kt`: added, +1"
    assert "Edit Main.kt." in build.sections["Regeneration Prompt"]


def test_a_section_with_nothing_to_say_is_one_line(build_of):
    build = build_of({"a.md": "# A\n\n## Post\n"}, {"a.md": "# A\n\n## Post\n" + "Free.\n" * 9})
    assert all("\n" not in text for text in build.sections.values())
    assert build.sections["Summary"] == "No reason recorded beyond the title."
    assert 'under "Post"' in build.sections["Files Changed"]


def test_the_reason_is_the_body_without_its_bookkeeping(build_of):
    message = "Round\n\nBanks refuse half cents.\n\nFixes #12\nSigned-off-by: A <a@example.com>"
    summary = build_of(SHOP, {"shop/cart.py": ROUNDED}, message).sections["Summary"]
    assert "From the commit message:\n\n> Banks refuse half cents.\n\n-" in summary
    assert "Refers to #12." in summary
    assert "- return sum(kept)\n+ return round(sum(kept))" in summary


def test_a_changelog_entry_is_the_reason_and_the_release_note(build_of):
    entry = "-   Fix ``cart_total`` for half\n    cents. :issue:`12`\n"
    build = build_of(SHOP, {"shop/cart.py": ROUNDED, "CHANGES.rst": entry}, "wip")
    assert "From `CHANGES.rst`:" in build.sections["Summary"]
    assert [(each.group, each.text) for each in build.data.changelog] == [
        ("Fixed", "Fix `cart_total` for half cents. #12")
    ]


def test_myst_roles_are_cut_down_to_their_words(build_of):
    entry = "- {meth}`~shop.Cart.total` fills `/{id}` and `{a}` by {pep}`8`. {issue}`12` {pr}`13`\n"
    build = build_of(SHOP, {"shop/cart.py": ROUNDED, "CHANGES.md": entry})
    assert build.data.changelog[0].text == "`total` fills `/{id}` and `{a}` by PEP 8. #12 #13"


def test_a_new_comment_that_explains_stands_in_for_a_reason(build_of):
    comment = "    # Rounded here because the bank refuses half cents.\n    return"
    build = build_of(SHOP, {"shop/cart.py": ROUNDED.replace("    return", comment)})
    assert build.data.summary == "Rounded here because the bank refuses half cents."


def test_a_move_is_not_a_removal(build_of):
    build = build_of(SHOP, {"shop/cart.py": "", "shop/pay.py": CALLER + TOTAL})
    assert "moved `cart_total` here from `shop/cart.py`" in build.sections["Summary"]
    assert "removed" not in build.sections[RISKS]


@pytest.mark.parametrize(
    ("after", "risk"),
    [
        ("", "Public and now removed: `cart_total`."),
        (TOTAL.replace("cart_total", "total"), "Public and now renamed: `cart_total`."),
        (TOTAL.replace("(prices)", "(prices, tax)"), "existing calls may break: `cart_total`."),
    ],
    ids=["removed", "renamed", "broken"],
)
def test_a_broken_interface_names_the_files_that_were_left_behind(build_of, after, risk):
    risks = build_of(SHOP, {"shop/cart.py": after}).sections[RISKS]
    assert f"{risk} Not updated here, but naming it: `shop/pay.py`." in risks


@pytest.mark.parametrize(
    ("after", "risk"),
    [
        ({"db/migrations/002.sql": "ALTER TABLE a DROP COLUMN b;\n"}, "Adds a migration"),
        ({"db/migrations/002.sql": "ALTER TABLE a DROP COLUMN b;\n"}, "Drops a table or a column"),
        ({"db/migrations/001.sql": "SELECT 2;\n"}, "Edits an existing migration"),
        ({"pyproject.toml": manifest("flask>=3")}, "crosses a major version: `flask`"),
        ({"pyproject.toml": manifest("flask>=2", "redis")}, "Newly needed at run time: `redis`"),
        ({"shop/cart.py": TOTAL + "    breakpoint()\n"}, "A debugger call"),
        ({"shop/cart.py": TOTAL + "def (:\n"}, "No longer parses"),
        ({"shop/cart.py": TOTAL + "# FIXME: no tax\n"}, "Left open in `shop/cart.py`: FIXME: no"),
        ({"notes.md": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n"}, "Conflict markers"),
        ({"a.test.js": "it.only('a', () => {})\n"}, "turns off the other tests"),
        ({"shop/cart.py": ROUNDED}, "None found."),
        ({"shop/migrations/__init__.py": ""}, "None found."),
    ],
)
def test_risks_follow_from_facts(build_of, after, risk):
    before = SHOP | {"pyproject.toml": manifest("flask>=2"), "db/migrations/001.sql": "SELECT 1;\n"}
    assert risk in build_of(before, after).sections[RISKS]


def moved(files, old, new):
    return {old: None, new: files[old]}


GO = {
    "go.mod": "module shop\n",
    "cart/a.go": "package cart\n\nfunc Total() {}\n",
    "main.go": 'package main\n\nimport "shop/cart"\n\nfunc main() { cart.Total() }\n',
}
JS = {"cart.js": "export function total() {}\n", "pay.js": "import { total } from './cart'\n"}
BY_PACKAGE = SHOP | {"shop/pay.py": "def pay():\n    from . import cart\n"}


@pytest.mark.parametrize(
    ("before", "old", "new", "importer"),
    [
        (SHOP, "shop/cart.py", "shop/basket.py", "shop/pay.py"),
        (BY_PACKAGE, "shop/cart.py", "shop/basket.py", "shop/pay.py"),
        (JS, "cart.js", "lib/cart.js", "pay.js"),
        (GO, "cart/a.go", "basket/a.go", "main.go"),
    ],
)
def test_a_moved_module_names_those_who_import_the_old_path(build_of, before, old, new, importer):
    sections = build_of(before, moved(before, old, new)).sections
    assert f"still imported: `{old}`. Imported by `{importer}`." in sections[RISKS]
    assert "imports the old path" in sections["Architecture"]


@pytest.mark.parametrize(
    ("before", "old", "new", "also"),
    [
        (SHOP, "shop/cart.py", "shop/bag.py", {"shop/pay.py": CALLER.replace(".cart", ".bag")}),
        (SHOP, "shop/cart.py", "shop/cart/__init__.py", {}),
        (SHOP, "shop/cart.py", "shop/cart.pyx", {}),
        (BY_PACKAGE, "shop/cart.py", "shop/b.py", {"shop/__init__.py": "from . import b as cart"}),
        (JS, "cart.js", "cart/index.ts", {}),
        (GO, "cart/a.go", "cart/b.go", {}),
    ],
)
def test_a_move_whose_imports_still_resolve_is_no_risk(build_of, before, old, new, also):
    assert "imported" not in build_of(before, moved(before, old, new) | also).sections[RISKS]


def test_a_private_signature_is_no_risk(build_of):
    build = build_of({"a.py": "def _go(a): pass\n"}, {"a.py": "def _go(a, b): pass\n"})
    assert build.sections[RISKS] == "None found."


def test_the_diagram_shows_new_imports_and_users(build_of):
    after = {
        "shop/cart.py": "import redis\nfrom . import tax\n" + ROUNDED,
        "shop/tax.py": "A = 1\n",
    }
    assert build_of(SHOP, after).sections["Architecture"].split("\n  ")[1:] == [
        'n1["cart.py (modified)"]',
        'n2["tax.py (added)"]',
        'n3("pay.py")',
        'n4{{"redis"}}',
        'n1 ==>|"new import"| n2',
        'n3 -.->|"cart_total"| n1',
        'n1 ==>|"new import"| n4\n```',
    ]


def test_the_tests_that_cover_a_change_are_found_with_their_command(build_of):
    tests = {
        "tests/test_cart.py": "def test_nothing(): pass\n",
        "tests/test_checkout.py": CALLER,
        "tests/test_other.py": "def test_other(): pass\n",
        "tests/apps/cart.py": "",
        "pyproject.toml": manifest() + "[tool.pytest.ini_options]\n",
    }
    assert build_of(SHOP | tests, {"shop/cart.py": ROUNDED}).sections[TESTS].splitlines() == [
        "- No test changed with this code.",
        "- `tests/test_cart.py` is named after a changed file",
        "- `tests/test_checkout.py` names `cart_total`",
        "- Run `pytest tests/test_cart.py tests/test_checkout.py`",
    ]


def test_a_dependency_that_only_moved_is_no_change(build_of):
    before = {"requirements.txt": "flask>=2\nredis>=4\n"}
    after = {"requirements.txt": None, "pyproject.toml": manifest("flask>=2", "redis>=5")}
    assert (
        "- Dependencies: `redis` `>=4` → `>=5`\n"
        in build_of(before, after).sections["Summary"] + "\n"
    )


def test_a_dependency_that_moves_between_manifests_is_not_newly_needed(build_of):
    before = {"requirements.txt": "flask>=2\n", "pyproject.toml": manifest()}
    build = build_of(before, {"requirements.txt": None, "pyproject.toml": manifest("Flask>=2")})
    assert "Dependencies" not in build.sections["Summary"]
    assert build.sections[RISKS] == "None found."


@pytest.mark.parametrize(
    ("message", "after", "group"),
    [
        ("feat(cart)!: round", {"shop/cart.py": ROUNDED}, "Breaking"),
        ("perf: round", {"shop/cart.py": ROUNDED}, "Performance"),
        ("cart: prevent half cents", {"shop/cart.py": ROUNDED}, "Fixed"),
        ("Round the total", {"shop/cart.py": ROUNDED}, "Changed"),
        ("Support tax", {"shop/tax.py": "def tax(): pass\n"}, "Added"),
        ("Drop the total", {"shop/cart.py": ""}, "Removed"),
        (
            "Supported tills round. Decimal is no longer a dependency",
            {"shop/cart.py": ROUNDED},
            "Removed",
        ),
        ("Add rounding, so a till is no longer needed", {"shop/cart.py": ROUNDED}, "Added"),
        ("Fix the wording", {"README.md": "Socks.\n"}, "Documentation"),
        ("Add a remark", {"shop/cart.py": TOTAL + "# In cents.\n"}, "Documentation"),
        ("Add a test", {"tests/test_a.py": "def test_a(): pass\n"}, "Internal"),
        ("Newer Flask", {"pyproject.toml": manifest("flask>=3")}, "Dependencies"),
        ("1.1", {"pyproject.toml": manifest("flask>=2", version="1.1")}, "Internal"),
    ],
)
def test_changelog_groups_need_no_convention(build_of, message, after, group):
    build = build_of(SHOP | {"pyproject.toml": manifest("flask>=2")}, after, message)
    assert [entry.group for entry in build.data.changelog] == [group]


def test_a_merge_names_what_was_joined_by_hand(build_of, bare_repo):
    bare_repo.commit("Start", SHOP)
    bare_repo.git("checkout", "-qb", "side")
    bare_repo.commit("Round", {"shop/cart.py": ROUNDED, "clean.txt": "x\n"})
    bare_repo.git("checkout", "-q", "main")
    bare_repo.commit("Cap", {"shop/cart.py": TOTAL.replace("sum(kept)", "min(sum(kept), 9)")})
    bare_repo.git("merge", "side", status=1)

    build = build_of({}, {"shop/cart.py": TOTAL.replace("sum(kept)", "round(min(sum(kept), 9))")})

    assert "- Merges 1 commit:\n  - Round" in build.sections["Summary"]
    assert "joins them in `shop/cart.py`." in build.sections[RISKS]
    assert build.data.changelog == ()


def test_generated_files_are_counted_but_not_described(build_of):
    files = {
        ".gitattributes": "api/*.py linguist-generated\n",
        "api/client.py": "def call(): pass\n",
        "types.go": "// Code generated by a tool. DO NOT EDIT.\npackage a\nfunc B() {}\n",
    }
    build = build_of({}, files)
    assert build.data.symbols == ()
    assert build.sections["Files Changed"].count(", generated") == 2


def test_long_signatures_differ_by_whole_parameters():
    old = "def send(path: str, headers: dict[str, int] | None = None, code: int = 302) -> Reply"
    assert (
        signature_difference(old, old.replace("302", "303"))
        == "`code: int = 302` → `code: int = 303`"
    )
    assert signature_difference(old, old.replace("302", "302, *, tag=1")) == "gains `*, tag=1`"
    assert signature_difference("def a(b)", "def a(c)") == "`def a(b)` → `def a(c)`"


def test_an_overload_is_added_and_changes_no_signature(build_of):
    one = "public class A {\n  public void f(int a) {}\n}\n"
    build = build_of({"A.java": one}, {"A.java": one.replace("}\n}", "}\n  public void f() {}\n}")})
    assert [(each.change, each.name) for each in build.data.symbols] == [("added", "A.f")]
    assert build.sections[RISKS] == "None found."


def test_a_route_handler_goes_by_its_route(build_of):
    route = "router.get('/users', (req, res) => { res.send(1) })\n"
    build = build_of({"a.js": route}, {"a.js": route.replace("1", "2")})
    assert [(each.change, each.name) for each in build.data.symbols] == [("changed", "GET /users")]


def test_gits_own_squash_message_becomes_a_title_and_a_list(build_of):
    logged = "\ncommit 0123abc\nAuthor: A <a@example.com>\nDate:   Today\n\n    {}\n"
    message = "Squashed commit of the following:\n" + logged.format("Test") + logged.format("Round")
    build = build_of(SHOP, {"shop/cart.py": ROUNDED}, message)
    assert build.data.title == "Round (squashed with 1 more)"
    assert "> * Round\n> * Test\n" in build.sections["Summary"]


def test_an_issue_is_named_though_a_longer_number_starts_like_it(build_of):
    build = build_of({}, {"a.py": TOTAL}, "Add the total (#123)\n\nFixes #12")
    assert "Refers to #12." in build.sections["Summary"]


def test_a_long_path_keeps_its_name_and_status_in_a_diagram(build_of):
    path = "deep_folder/" * 8 + "pay.py"
    build = build_of({"shop/__init__.py": "", "shop/cart.py": TOTAL}, {path: CALLER})
    assert '/pay.py (added)"' in build.sections["Architecture"]
