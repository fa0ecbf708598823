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


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.ts", "export function f<§>(a: §[]): Box<§> {}"),
        ("a.rs", "impl<§: Clone> S<§> { pub fn f(a: &§) -> Vec<§> {} }"),
        ("A.java", "class A { <§ extends B> List<§> f(§ a) {} }"),
        ("A.cs", "class A<§> { § F(List<§> a) {} }"),
        ("a.h", "template <typename §> § f(const §& a) {}"),
        ("a.go", "package a\nfunc F[§ any](a []§) § {}"),
    ],
)
def test_renaming_a_type_parameter_breaks_nothing(path, source):
    found = compare_sources(path, source.replace("§", "T"), source.replace("§", "Item")).changes
    assert found
    assert not any(each.breaking for each in found)


def test_a_trailing_return_type_breaks_nothing():
    (change,) = compare_sources("a.h", "int f() {}", "auto f() -> int {}").changes
    assert not change.breaking


MACRO_HEADER = """LIB_BEGIN_NAMESPACE
template <typename F> struct box {
  template <typename T> explicit LIB_CONSTEXPR box(T n) { assign(n); }
  LIB_WARNING(suppress : 26495)
  auto end() const LIB_NOEXCEPT -> int { return §; }
};
LIB_BEGIN_DETAIL_NAMESPACE
LIB_CONSTEXPR typename std::make_unsigned<int>::type widen(int n) { return n; }
LIB_END_DETAIL_NAMESPACE
namespace internal { int hidden() {} }
int shown() {}
LIB_END_NAMESPACE
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_macros_for_keywords_and_namespaces_garble_no_name(ending):
    old, new = (MACRO_HEADER.replace("§", each).replace("\n", ending) for each in "12")
    assert changes("a.h", old, new) == ["body box.end"]
    found = compare_sources("a.h", old, new).after.symbols
    assert [(each.name, each.line) for each in found if each.public] == [
        ("box", 2),
        ("box.box", 3),
        ("box.end", 5),
        ("shown", 11),
    ]
    assert [each.name for each in found if not each.public] == ["widen", "hidden"]


def test_a_ruby_method_that_becomes_an_accessor_neither_comes_nor_goes():
    written, implied = "class A\n def n\n @n\n end\nend", "class A\n attr_reader :n\nend"
    assert changes("a.rb", written, implied) == ["body A", "body A.n"]
    assert changes("a.rb", implied, written) == ["body A", "body A.n"]


@pytest.mark.parametrize(
    ("path", "template", "old", "new"),
    [
        ("a.js", "export default §function f() {}", "", "ready && "),
        ("A.cs", "class A : B { § }", "public override void F() {}", ""),
        ("A.java", "class A extends B { § }", "@Override public void f() {}", ""),
        ("a.py", "class A(B):\n  §", "def f(self): super().f()", "pass"),
        ("a.py", "class A:\n  §", "@property\n  def n(self): ...", "def g(self): self.n = 1"),
    ],
)
def test_a_name_that_something_stands_in_for_is_still_offered(path, template, old, new):
    found = compare_sources(path, template.replace("§", old), template.replace("§", new)).changes
    assert [each.is_still_offered for each in found if each.change == "removed"] == [True]


@pytest.mark.parametrize(
    ("path", "template", "expected"),
    [
        ("a.py", '"""§"""\n# §\nrun()\n', True),
        ("a.php", "<?php\nclass A {\n  /**\n   * §\n   */\n  public $a;\n}\n", True),
        ("a.py", 'run("""\n# §\n""")\n', False),
        ("a.go", "//go:build §\npackage a\n", False),
        ("a.h", "LIB_DEFINE(§); // note\n", False),
    ],
)
def test_only_comments_count_as_only_comments(path, template, expected):
    old, new = (template.replace("§", each) for each in ("old", "new"))
    assert compare_sources(path, old, new).comments_only is expected


def test_a_member_inside_a_conditional_does_not_change_its_class():
    new = "class A {\nvoid F() {}\n#if FAST\nvoid G() {}\n#endif\n}"
    assert changes("A.cs", "class A {\nvoid F() {}\n}", new) == ["added A.G"]


def test_an_import_that_a_broken_parse_passes_over_is_not_dropped():
    found = compare_sources("a.py", "f(1)\nimport json\n", 'f("""\nimport json\n')
    assert found.after.imports == found.before.imports != ()
