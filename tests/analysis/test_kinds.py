import pytest

from devmem.analysis.kinds import is_peripheral, kind_of
from devmem.analysis.signals import Product


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("changelog/12.bugfix.rst", "changelog"),
        ("changelog/parse.go", "source"),
        ("karma.conf.cjs", "config"),
        ("Gruntfile.js", "config"),
        ("lib/shop/test_helpers.rb", "source"),
        ("shop/test_cart.rb", "test"),
        ("include/table.ipp", "source"),
    ],
)
def test_a_path_tells_the_kind_of_its_file(path, kind):
    assert kind_of(path) == kind


def test_a_java_package_called_example_is_the_product():
    assert not is_peripheral("src/main/java/com/example/demo/Cart.java")
    assert is_peripheral("examples/shop/src/main/java/Cart.java")


def test_a_folder_that_only_contains_the_letters_of_test_holds_a_product():
    paths = ["attestation/go.mod", "tests/app/go.mod", "smoke-test/go.mod"]
    assert Product(dict.fromkeys(paths, "manifest")).manifests == ["attestation/go.mod"]
