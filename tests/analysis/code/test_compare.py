import time

import pytest

from devmem.analysis.code.compare import compare_sources


def changes(path, old, new):
    found = compare_sources(path, old, new).changes
    return [f"{item.aspect or item.change} {item.symbol.name}" for item in found]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "def f(a):\n  return 'x', a\n",
            '\ufeffdef f(\r\n a,\r\n):\r\n    # c\r\n    return ("x", a,)\r\n',
        ),
        ("a.py", "def f(): a = b = 1", "def f(): (a) = b = 1"),
        ("a.py", "def f(): g()\nX = 'ab'\n", "X = ('a'\n 'b')\ndef f():\n  g()\n"),
        ("a.py", "if a:\n  X = 1\nelse:\n  X = 2\n", "if b:\n  X = 2\nelse:\n  X = 1\n"),
        (
            "a.js",
            "const f = a => { g('it\\'s', [1,]); };",
            'const f = (a) => {\n g("it\'s", [1])\n}',
        ),
        (
            "a.tsx",
            "const V = () => <p>a b <i/></p>",
            'const V = () => (\n<p>\na\nb{" "}\n<i />\n</p>\n)',
        ),
        ("a.ts", "type T = { a: 1, b: 2 } | 3", "type T =\n | { a: 1; b: 2; }\n | 3;"),
        ("a.go", "package a\nfunc F() { g(1); h() }", "package a\nfunc F() {\ng(\n1,\n)\nh()\n}"),
        (
            "a.rs",
            "fn f() { match a { 1 => v![1], } }",
            "// c\nfn f() { match a { 1 => { v![1,] } } }",
        ),
        (
            "a.c",
            "static int f(int a) { return a; }",
            "static int f(int);\n// c\nstatic int\nf(int a)\n{ return (a); }",
        ),
        ("a.h", "#define F(a) g(a,1)\n", "#define F(a) \\\n  g(a, 1)\n"),
        ("a.rb", "def f(a)\n g('x')\nend", 'def f a\n  g "x"\nend'),
        ("a.php", "<?php function f() { g('x'); }", '<?php\nfunction f()\n{\n g("x",);\n}'),
    ],
)
def test_formatting_moving_and_comments_change_nothing(path, old, new):
    assert changes(path, old, new) == []


@pytest.mark.parametrize(
    ("path", "template", "old", "new", "expected"),
    [
        ("a.py", "def f():\n  if a:\n    b()\n§c()", "  ", "    ", ["body f"]),
        ("a.py", "def f(): return 'a§b'", " ", "  ", ["body f"]),
        ("a.py", "X = (1§)", "", ",", ["body X"]),
        ("a.py", "class A:\n  def f(self): return §", "1", "2", ["body A.f"]),
        ("a.py", "class A:\n  n = §\n  def f(self): ...", "1", "2", ["body A"]),
        ("a.py", "class A:\n  §", "pass", "def f(self): ...", ["added A.f"]),
        ("a.py", "§", "", "class A:\n  def f(self): ...", ["added A", "added A.f"]),
        ("a.py", "def f():\n  '§'\n  g()", "Old.", "New.", ["docs f"]),
        (
            "a.py",
            "class A:\n  @property\n  def p(s): ...\n  @p.setter\n  def p(s, v): §",
            "1",
            "2",
            ["body A.p"],
        ),
        ("a.js", "function f() { return§a }", " ", "\n", ["body f"]),
        ("a.js", "describe('a', () => { it('b', () => §) })", "1", "2", ["body a > b"]),
        ("a.ts", "interface I {\n/** § */\na: 1 }", "Old", "New", ["docs I"]),
        ("a.rs", "impl A for T { fn f() {} }\n§", "", "impl B for T { fn f() {} }", ["added T.f"]),
        ("a.rs", "fn f() { v![0§ 2] }", ",", ";", ["body f"]),
        ("a.rs", "macro_rules! m { () => { § } }", "1", "2", ["body m"]),
        ("a.c", "void f() { for (§) g(); }", "a;;", ";a;", ["body f"]),
        ("a.cc", "A::A() : n(§) {}", "1", "2", ["body A.A"]),
        ("A.cs", "class A { int P { get; } = §; }", "1", "2", ["body A.P"]),
        ("A.java", "class A { void f() {} void f(int a) { § } }", "", "g();", ["body A.f"]),
        ("a.rb", "def f\n §\nend", "'\\n'", '"\\n"', ["body f"]),
        ("a.rb", "X = <<~E\n  §\nE\n", "old", "new", ["body X"]),
        ("a.rb", "class A\n§\ndef f; end\nend", "", "private", ["signature A.f"]),
    ],
)
def test_only_the_innermost_change_is_reported(path, template, old, new, expected):
    assert changes(path, template.replace("§", old), template.replace("§", new)) == expected


@pytest.mark.parametrize(
    ("path", "template", "old", "new", "breaking"),
    [
        ("a.py", "def f(§): ...", "a", "a, b=1", False),
        ("a.py", "def f(§): ...", "a: int", "a: str", False),
        ("a.py", "def f(§): ...", "a, /", "b, /", False),
        ("a.py", "def f(§): ...", "*, a, b", "*, b, a", False),
        ("a.py", "def f(§): ...", "a", "*args, **kwargs", False),
        ("a.py", "def f(§): ...", "a", "b", True),
        ("a.py", "def f(§): ...", "a", "a, b", True),
        ("a.py", "def f(§): ...", "a=1", "*, a=1", True),
        ("a.py", "def f(§): ...", "a, **more", "a", True),
        ("a.js", "function f(§) {}", "a", "b", False),
        ("a.js", "function f(§) {}", "a", "a, options", False),
        ("a.js", "function f(§) {}", "a", "a, { b }", True),
        ("a.ts", "function f(§) {}", "a", "a, b", True),
        ("a.js", "function f(§) {}", "a, b", "b, a", True),
        ("a.ts", "§function f() {}", "export ", "", True),
        ("a.ts", "function f(a: §) {}", "string", "string | number", False),
        ("a.ts", "function f(a: §) {}", "string", "number", True),
        ("a.ts", "function f(a: { b: 1§ }) {}", "", "; c?: 2", False),
        ("a.ts", "function f(a: { b: 1§ }) {}", "", "; c: 2", True),
        ("a.go", "package a\nfunc F(§) {}", "a int, b int", "a, b int", False),
        ("a.go", "package a\nfunc F() § {}", "int", "(int, error)", True),
        ("a.rs", "§ fn f() {}", "pub", "pub(crate)", True),
        ("a.h", "void f(§);", "char *a", "const char *b", False),
        ("a.h", "void f(§);", "int a", "int *a", True),
        ("A.cs", "class A { void F(§) {} }", "int a", "int a, params int[] b", False),
        ("A.cs", "class A { void F(§) {} }", "int a", "int b", True),
        ("a.rb", "def f§\nend", "", "(a:)", True),
        ("a.php", "<?php function f(§) {}", "$a", "int $a, $b = 1", False),
    ],
)
def test_breaking_means_that_old_calls_fail(path, template, old, new, breaking):
    (change,) = compare_sources(
        path, template.replace("§", old), template.replace("§", new)
    ).changes
    assert (change.aspect, change.breaking) == ("signature", breaking)


def test_digest_follows_code_through_a_rename_unless_it_is_trivial():
    code = "def §(items):\n  return [§(item) for item in items if item]\ndef §_2(): return 1\n"
    found = compare_sources("a.py", code.replace("§", "a"), code.replace("§", "b")).changes
    digests = {change.symbol.name: change.digest for change in found}
    assert digests["a"] == digests["b"] != ""
    assert digests["a_2"] == ""


def test_a_syntax_error_does_not_remove_what_follows_it():
    old = "def f():\n  g(1)\n\ndef h():\n  return 2\n"
    comparison = compare_sources("a.py", old, old.replace("g(1)", "g([1"))
    assert comparison.after.broken
    assert "removed" not in {change.change for change in comparison.changes}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "X = " + "[" * 10_000 + "1" + "]" * 10_000),
        ("a.py", "X = '\ud800\0' + 1"),
        ("A.cs", "class A {\n" * 3_000 + "int a = 1;" + "}\n" * 3_000),
        ("a.js", "var a=1;" * 100_000),
        ("A.java", "/* 1\n" * 50_000),
    ],
    ids=["nested", "unencodable", "nested classes", "minified", "unclosed comments"],
)
def test_awkward_input_is_handled_quickly(path, source):
    started = time.process_time()
    assert len(changes(path, source, source.replace("1", "2"))) <= 1
    assert time.process_time() - started < 3


def test_an_overload_comes_and_goes_without_changing_the_others():
    one, two = "class A { void f() {} }", "class A { void f() {} void f(int a) {} }"
    (added,), (removed,) = (
        compare_sources("A.java", *pair).changes for pair in ((one, two), (two, one))
    )
    assert (added.change, added.overload, added.breaking) == ("added", True, False)
    assert (removed.change, removed.overload, removed.breaking) == ("removed", True, True)
    assert added.symbol.signature == removed.symbol.signature == "void f(int a)"


def test_an_arrow_function_has_the_signature_of_the_function_that_it_replaces():
    old = "export function f(a) { return a }\nvar B = 1"
    assert changes("a.js", old, "export const f = (a) => { return a }\nconst B = 1") == []
    assert changes("a.js", old, old.replace("function", "async function")) == ["signature f"]


@pytest.mark.parametrize(
    ("suffix", "source"), [("py", "def test_link(): pass"), ("rb", "def test_link; end")]
)
def test_a_function_named_like_a_test_is_one_only_among_tests(suffix, source):
    for stem, kind in (("lib/db", "function"), ("test/db", "test"), ("db_test", "test")):
        (change,) = compare_sources(f"{stem}.{suffix}", "", source).changes
        assert change.symbol.kind == kind


def test_what_a_default_export_lists_is_public():
    found = compare_sources("a.js", "", "function f() {}\nfunction g() {}\nexport default { f }")
    assert [each.name for each in found.after.symbols if each.public] == ["f", "default"]
