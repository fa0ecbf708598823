import pytest

from devmem.base.globs import matcher


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*.csv", "a/b/c.csv", True),
        ("private", "a/private/b.py", True),
        ("private/", "a/private/b.py", True),
        ("private", "a/privateer.py", False),
        ("/private", "a/private/b.py", False),
        ("./docs/old", "docs/old/a.md", True),
        ("docs/old", "x/docs/old/a.md", False),
        ("docs/*.md", "docs/deep/a.md", True),
        ("**/keys/**", "keys/a", True),
        ("a/**/b.py", "a/b.py", True),
        ("docs\\old", "docs/old/a.md", True),
        ("app/[id]", "app/[id]/page.ts", True),
    ],
)
def test_exclusions(pattern, path, expected):
    assert matcher([pattern])(path) is expected
