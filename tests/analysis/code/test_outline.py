import pytest

from devmem.analysis.code.languages import is_parsed
from devmem.analysis.code.outline import read_outline
from devmem.records.code import Comment, Import, Outline

# Each symbol is written as visibility, kind and name.
SYMBOLS = {
    "a.py": (
        "LIMIT = 1\nclass _A:\n  size = 1\n  def run(self):\n    def inner(): ...\n"
        "class App:\n  def __init__(self): ...\n  def test_client(self): ...\n"
        "try:\n  def _f(): ...\nexcept E:\n  pass\ndef test_x(): ...\n"
        "if __name__ == '__main__':\n  args = 1\n",
        "+constant LIMIT, -class _A, -method _A.run, +class App, +method App.__init__,"
        " +method App.test_client, -function _f, +function test_x",
    ),
    "a.cjs": (
        "const fs = require('fs'), N = 1\nfunction A() {}\nA.prototype.run = function () {}\n"
        "exports.go = () => {}\nmodule.exports = { A, stop() {} }\n"
        "describe('A', () => { const x = 1; it.each([1])('runs', () => {}) })",
        "-constant N, +function A, +method A.run, +function go, +function stop, -test A > runs",
    ),
    "a.tsx": (
        "export const View = () => <p/>\ninterface P {}\ntype T = 1\nexport type { T }\n"
        "export default class C { private a() {}\n #b() {}\n c = () => 1 }\n"
        "export function f(a: 1): void\nexport function f(a) {}",
        "+function View, -type P, +type T, +class C, -method C.a, -method C.#b, +method C.c,"
        " +function f",
    ),
    "a_test.go": (
        "package a\nconst (\nA = iota\nb\n)\ntype T[K any] struct{}\nfunc (t *T[K]) Run() {}\n"
        "func (h hidden) Run() {}\nfunc TestRun(t *testing.T) {}\n",
        "+constant A, -constant b, +type T, +method T.Run, -method hidden.Run, +test TestRun",
    ),
    "a.rs": (
        "pub struct A;\npub(crate) struct B;\nimpl<T> Show for &A<T> { fn fmt(&self) {} }\n"
        "impl B { pub fn new() {} }\n#[macro_export]\nmacro_rules! m { () => {} }\n"
        "mod tests {\n#[test]\nfn works() {} }",
        "+type A, -type B, +method A.fmt, -method B.new, +function m, -test tests.works",
    ),
    "A.java": (
        "public class A { int size;\n@Test void works() {}\n"
        "private static class B {\npublic void f() {} }\npublic interface I {\nvoid g(); } }",
        "+class A, -test A.works, -class A.B, -method A.B.f, +type A.I, +method A.I.g",
    ),
    "a.c": (
        "#define N 1\nstatic int f(void);\nstatic int f(void) { return 1; }\n"
        "LIB_PUBLIC(char *) g(int a) { return 0; }\nvoid (*hook)(int);\n",
        "-constant N, -function f, +function g, +constant hook",
    ),
    "a.h": (
        "#ifndef A_H\n#define A_H\ntypedef struct { int a; } point;\nint f(int);\nnamespace n {\n"
        "class LIB_EXPORT C {\nvoid hide();\npublic:\n~C();\nbool operator==(C) const;\n};\n}\n"
        "#endif\n",
        "+type point, +function f, +class C, -method C.hide, +method C.~C, +method C.operator==",
    ),
    "a.cc": (
        "namespace { void f() {} }\ntemplate <class T> int& C<T>::at(int i) {}\nTEST(C, At) {}\n",
        "-function f, +method C.at, -test C.At",
    ),
    "A.cs": (
        "namespace N;\npublic class A\n#if X\n: B\n#endif\n{\npublic int P { get; }\n"
        "internal void F() {}\n[Fact]\npublic void Works() {}\n}",
        "+class A, +method A.P, -method A.F, +test A.Works",
    ),
    "a.rb": (
        "module M\nclass A\nN = 1\ndef a; end\ndef b; end\nprivate :b\nprivate\ndef c; end\n"
        "def self.d; end\nend\nend\nRSpec.describe A do\nit 'runs' do\nend\nend\n",
        "+class M, +class M.A, +constant M.A.N, +method M.A.a, -method M.A.b, -method M.A.c,"
        " +method M.A.d, -test A > runs",
    ),
    "a.php": (
        "<?php\nconst N = 1;\nfunction f() {}\nclass ATest {\nprivate function a() {}\n"
        "function testRuns() {} }",
        "+constant N, +function f, +class ATest, -method ATest.a, +test ATest.testRuns",
    ),
}


@pytest.mark.parametrize("path", SYMBOLS)
def test_lists_what_a_maintainer_would_name(path):
    source, expected = SYMBOLS[path]
    outline = read_outline(path, source)
    listed = [f"{'+' if s.public else '-'}{s.kind} {s.name}" for s in outline.symbols]
    assert ", ".join(listed) == expected
    assert not outline.broken


def test_other_languages_have_an_empty_outline():
    assert read_outline("a.kt", "fun f() {}") == Outline()
    assert [is_parsed(path) for path in ("a.d.ts", "go", "a.py/README")] == [True, False, False]


@pytest.mark.parametrize(
    ("path", "source", "signature"),
    [
        ("a.py", '@x\ndef é(\n  a,  # 😀\n):\n  """Does it. More."""', "def é(a)"),
        (
            "a.ts",
            "/** Does it.\n * @param a */\nexport const f = (a: 1) => a",
            "export const f = (a: 1)",
        ),
        ("a.go", "package a\n\n// Does it.\n//go:noinline\nfunc F(a int) {}", "func F(a int)"),
        ("a.rs", "/// Does it.\n#[inline]\npub fn f(a: u8) {}", "pub fn f(a: u8)"),
        ("A.java", "/** Does it. */\n@X(1) public class A {}", "public class A"),
        ("A.cs", "/// <summary>\n/// Does it.\n/// </summary>\n[X] class A {}", "class A"),
        ("a.h", "// Does it.\nint f(int a);", "int f(int a)"),
        ("a.rb", "# Does it.\ndef f(a)\nend", "def f(a)"),
    ],
)
def test_signature_and_first_sentence_stand_alone(path, source, signature):
    outline = read_outline(path, source)
    assert [(s.signature, s.doc) for s in outline.symbols] == [(signature, "Does it.")]
    assert "Does it." not in [comment.text for comment in outline.comments]


@pytest.mark.parametrize(
    ("path", "source", "deprecated"),
    [
        ("a.py", "def f():\n  warnings.warn('x', DeprecationWarning)", True),
        ("a.py", "def f(a):\n  if a:\n    warnings.warn('x', DeprecationWarning)", False),
        ("a.py", "@typing.deprecated('x')\ndef f(): ...", True),
        ("a.js", "/** @deprecated */\nfunction f() {}", True),
        ("a.go", "package a\n// Deprecated: no.\nfunc F() {}", True),
        ("a.rs", "#[deprecated]\nfn f() {}", True),
        ("a.rs", "#[allow(unused, deprecated)]\nfn f() {}", False),
        ("A.java", "@Deprecated class A {}", True),
        ("A.cs", '[Obsolete("x")] class A {}', True),
    ],
)
def test_deprecation_is_noticed(path, source, deprecated):
    assert read_outline(path, source).symbols[0].deprecated is deprecated


def test_file_documentation_is_never_the_licence():
    source = "// Copyright 2020 A.\n\n// Package a adds. Well.\npackage a\n"
    assert read_outline("a.go", source).doc == "Package a adds."
    assert read_outline("a.c", "/* Copyright 2020 A. */\nint a;").doc == ""
    assert read_outline("a.rs", "//! Walks trees.\nuse a;").doc == "Walks trees."


def test_adjacent_comment_lines_form_one_run():
    outline = read_outline("a.py", "def f():\n  # one\n  # two\n  g()  # three\n")
    assert outline.comments == (Comment(2, 3, "one\ntwo"), Comment(4, 4, "three"))
    assert (outline.symbols[0].line, outline.symbols[0].end_line) == (1, 4)


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "import a.b as c\ndef f():\n  from . import d as e", [("a.b",), (".", ("d",))]),
        (
            "a.ts",
            "import {a as b} from 'x'\nexport * from './y'\nrequire('z')",
            [("x", ("a",)), ("./y",), ("z",)],
        ),
        ("a.go", 'package a\nimport h "net/http"', [("net/http",)]),
        (
            "a.rs",
            "use crate::{a::B, c};\nmod d;\nmod t {\n  use super::*;\n}",
            [("crate::a", ("B",)), ("crate", ("c",)), ("self::d",)],
        ),
        ("A.java", "import a.B; import static a.C.d;", [("a.B",), ("a.C", ("d",))]),
        ("a.c", '#include <a.h>\n#include "b.h"\n', [("<a.h>",), ("b.h",)]),
        ("A.cs", "using X = A.B;", [("A.B",)]),
        ("a.rb", "require 'a'\nrequire_relative 'b'", [("a",), ("./b",)]),
        ("a.php", "<?php use A\\{B}; require __DIR__ . '/c.php';", [("A\\B",), ("./c.php",)]),
    ],
)
def test_imports_are_listed(path, source, expected):
    assert read_outline(path, source).imports == tuple(Import(*item) for item in expected)


def test_a_link_in_javadoc_is_cut_down_to_its_words():
    source = '/** Reads <a href="https://a.test">JSON</a> text. */\nclass A {}'
    assert read_outline("A.java", source).symbols[0].doc == "Reads JSON text."
