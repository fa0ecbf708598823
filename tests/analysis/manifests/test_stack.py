from devmem.analysis.manifests.read import read_manifest
from devmem.analysis.manifests.stack import notable, package_managers
from devmem.analysis.signals import Product
from devmem.records.project import Dependency, Manifest


def manifest(ecosystem, *names, group=""):
    return Manifest("m", ecosystem, dependencies=tuple(Dependency(n, "", group) for n in names))


def test_known_packages_are_grouped_by_role_once_each():
    assert notable(
        [
            manifest("python", "ruff", "Flask", "left-pad", "flit_core"),
            manifest("pre-commit", "astral-sh/ruff-pre-commit", group="dev"),
            manifest("go", "github.com/jackc/pgx/v5"),
            manifest("maven", "org.springframework.boot:spring-boot-starter-web"),
        ]
    ) == {
        "Frameworks": ("Flask", "Spring Boot"),
        "Data": ("PostgreSQL",),
        "Lint and types": ("Ruff",),
        "Build": ("Flit",),
    }


def test_namesakes_indirect_packages_and_frameworks_under_test_are_not_the_stack():
    manifests = [
        manifest("npm", "flask"),
        manifest("npm", "react", group="dev"),
        manifest("go", "github.com/spf13/cobra", group="indirect"),
    ]
    assert notable(manifests) == {}


def test_a_lock_file_overrides_the_assumed_package_manager():
    paths = {"pyproject.toml", "uv.lock", "package.json", "web/yarn.lock", "Shop.sln"}
    assert package_managers(paths) == ("uv", "npm", "NuGet")
    assert package_managers({"README.md"}) == ()


def test_a_project_is_not_its_own_framework():
    core = read_manifest("a.gemspec", "Gem::Specification.new 'sinatra', version do |s|\nend\n")
    assert notable([core, manifest("rubygems", "sinatra")]) == {}


def test_values_that_a_manifest_computes_are_not_quoted():
    assert read_manifest("a.gemspec", '  s.summary = "#{s.description}."\n').description == ""
    frameworks = "<TargetFrameworks>$(Others);net8.0</TargetFrameworks>"
    project = f"<Project><PropertyGroup>{frameworks}</PropertyGroup></Project>"
    assert read_manifest("A.csproj", project).runtime == ".NET net8.0"


def test_headers_count_as_the_language_of_the_code_beside_them():
    product = Product(dict.fromkeys(["a.h", "b.h", "a.cc"], "source"))
    assert product.signals([]).languages == {"C++": 3}
