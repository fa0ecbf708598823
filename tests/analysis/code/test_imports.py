import time

import pytest

from devmem.analysis.code.imports import ImportResolver
from devmem.records.code import Import

PATHS = """
src/app/__init__.py src/app/core.py src/app/json.py src/app/sub/x.py tests/test_core.py
web/src/a.ts web/src/b.ts web/src/ui/index.tsx main.go pkg/util/u.go
crates/my-lib/src/lib.rs crates/my-lib/src/walk.rs crates/my-lib/src/walk/dir.rs
crates/grep/src/lib.rs crates/regex/src/lib.rs
crates/cli/src/main.rs j/main/com/x/A.java j/test/com/x/t/ATest.java
include/db/db.h c/db.c c/util.h compat/time.h one/dup.h two/dup.h
cs/Shop/Shop.csproj cs/Shop/Main.cs cs/Shop/Orders/Order.cs
lib/gem.rb lib/gem/part.rb php/src/Http/Client.php php/src/Request.php
"""
RESOLVER = ImportResolver(PATHS.split(), {"": "example.com/m"})


@pytest.mark.parametrize(
    ("importer", "module", "names", "expected"),
    [
        ("tests/test_core.py", "app.core", "", "src/app/core.py"),
        ("src/app/json.py", ".", "core VERSION", "src/app/core.py src/app/__init__.py"),
        ("src/app/sub/x.py", "..core", "f", "src/app/core.py"),
        ("src/app/core.py", "......core", "f", ""),
        ("web/src/a.ts", "./b.js", "", "web/src/b.ts"),
        ("web/src/a.ts", "./ui", "", "web/src/ui/index.tsx"),
        ("web/src/ui/index.tsx", "@/b", "", "web/src/b.ts"),
        ("main.go", "example.com/m/pkg/util", "", "pkg/util/"),
        ("pkg/util/u.go", "example.com/m", "", "./"),
        ("crates/my-lib/src/lib.rs", "self::walk", "", "crates/my-lib/src/walk.rs"),
        ("crates/my-lib/src/walk/dir.rs", "super", "Walk", "crates/my-lib/src/walk.rs"),
        ("crates/my-lib/src/walk/dir.rs", "crate", "Error", "crates/my-lib/src/lib.rs"),
        ("crates/cli/src/main.rs", "my_lib::walk", "dir", "crates/my-lib/src/walk/dir.rs"),
        ("j/test/com/x/t/ATest.java", "com.x.A.Inner", "", "j/main/com/x/A.java"),
        ("j/test/com/x/t/ATest.java", "com.x", "*", "j/main/com/x/"),
        ("crates/cli/src/main.rs", "grep_regex", "", "crates/regex/src/lib.rs"),
        ("c/db.c", "util.h", "", "c/util.h"),
        ("c/db.c", "<db/db.h>", "", "include/db/db.h"),
        ("c/db.c", "dup.h", "", ""),
        ("cs/Shop/Main.cs", "Shop.Orders", "", "cs/Shop/Orders/"),
        ("lib/gem.rb", "./gem/part", "", "lib/gem/part.rb"),
        ("lib/gem/part.rb", "gem", "", "lib/gem.rb"),
        ("php/src/Request.php", "Acme\\Http\\Client", "", "php/src/Http/Client.php"),
    ],
)
def test_own_imports_resolve_to_files(importer, module, names, expected):
    found = Import(module, tuple(names.split()))
    assert RESOLVER.resolve(importer, found) == tuple(expected.split())
    assert RESOLVER.external_name(importer, found) == ""


@pytest.mark.parametrize(
    ("importer", "module", "package"),
    [
        ("src/app/core.py", "json", "json"),
        ("src/app/core.py", "werkzeug.routing", "werkzeug"),
        ("web/src/a.ts", "@scope/pkg/deep", "@scope/pkg"),
        ("main.go", "net/http", "net/http"),
        ("crates/cli/src/main.rs", "serde::de", "serde"),
        ("j/main/com/x/A.java", "java.util.List", "java.util"),
        ("crates/cli/src/main.rs", "regex", "regex"),
        ("c/db.c", "<time.h>", "time.h"),
        ("php/src/Http/Client.php", "Psr\\Http\\Request", "Psr\\Http"),
    ],
)
def test_other_imports_name_their_package(importer, module, package):
    assert RESOLVER.resolve(importer, Import(module)) == ()
    assert RESOLVER.external_name(importer, Import(module)) == package


@pytest.mark.parametrize(
    ("name", "found"),
    [("__init__.py", Import("requests")), ("A.java", Import("java.util", ("*",)))],
)
def test_an_outside_import_does_not_search_the_tree_each_time(name, found):
    paths = [f"src/app/p{n}/{name}" for n in range(10_000)]
    resolver, started = ImportResolver(paths), time.process_time()
    assert {resolver.external_name(path, found) for path in paths[:2000]} == {found.module}
    assert time.process_time() - started < 2


def test_of_several_projects_in_a_folder_the_plainest_names_the_namespace():
    variants = [f"src/Shop/Shop-net{number}.csproj" for number in range(30)]
    resolver = ImportResolver([*variants, "src/Shop/Shop.csproj", "src/Shop/Events/A.cs"])
    assert resolver.resolve("src/B.cs", Import("Shop.Events")) == ("src/Shop/Events/",)
