"""The frameworks, tools and package managers that a reader would recognise."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from devmem.records.project import Manifest, Tools

# `Label=package|package`, or only the label where the package has the same name. An underscore in
# a label is a space. The same name means different things in different registries, so each
# ecosystem has its own rows.
_JVM = {
    "Frameworks": "Spring_Boot=org.springframework.boot Quarkus=io.quarkus Ktor=io.ktor "
    "Micronaut=io.micronaut Vert.x=io.vertx Android=com.android.application",
    "Data": "Hibernate=org.hibernate|org.hibernate.orm jOOQ=org.jooq Flyway=org.flywaydb "
    "PostgreSQL=org.postgresql Kafka=org.apache.kafka Spark=org.apache.spark",
    "Testing": "JUnit=junit|org.junit|org.junit.jupiter TestNG=org.testng Mockito=org.mockito "
    "Kotest=io.kotest Testcontainers=org.testcontainers",
    "Lint and types": "Spotless=com.diffplug.spotless Checkstyle=maven-checkstyle-plugin",
}
_KNOWN = {
    "python": {
        "Frameworks": "Django Flask FastAPI Starlette aiohttp Tornado Litestar Celery Click Typer "
        "Textual Streamlit Pydantic Werkzeug Jinja=jinja2 PyTorch=torch TensorFlow JAX "
        "Transformers LangChain Qt=pyqt5|pyqt6|pyside6",
        "Data": "SQLAlchemy Alembic NumPy pandas Polars SciPy scikit-learn DuckDB Redis "
        "PostgreSQL=psycopg|psycopg2|psycopg2-binary|asyncpg MongoDB=pymongo Spark=pyspark",
        "Testing": "pytest Hypothesis tox nox Playwright Selenium",
        "Lint and types": "Ruff mypy Pyright Black Flake8 Pylint isort pre-commit",
        "Build": "Hatch=hatchling setuptools Flit=flit-core maturin Cython",
        "Docs": "Sphinx MkDocs=mkdocs|mkdocs-material",
    },
    "npm": {
        "Frameworks": "React Next.js=next Vue Nuxt Svelte Angular=@angular/core Solid=solid-js "
        "Preact Astro Express Fastify Koa Hono NestJS=@nestjs/core Electron "
        "React_Native=react-native Tailwind_CSS=tailwindcss",
        "Data": "Prisma=prisma|@prisma/client Drizzle=drizzle-orm TypeORM Sequelize Knex GraphQL "
        "MongoDB=mongodb|mongoose PostgreSQL=pg Redis=redis|ioredis",
        "Testing": "Vitest Jest Mocha AVA Cypress Playwright=@playwright/test",
        "Lint and types": "TypeScript ESLint Prettier Biome=@biomejs/biome oxlint",
        "Build": "Vite webpack Rollup esbuild tsup Parcel Turborepo=turbo Nx Babel=@babel/core",
        "Docs": "Storybook TypeDoc VitePress Docusaurus=@docusaurus/core",
    },
    "cargo": {
        "Frameworks": "Tokio Axum Actix_Web=actix-web Rocket tonic clap Tauri Bevy Ratatui Rayon",
        "Data": "Serde SQLx Diesel SeaORM=sea-orm SQLite=rusqlite Polars Redis",
        "Testing": "Criterion proptest insta quickcheck",
        "Build": "bindgen PyO3 wasm-bindgen",
    },
    "go": {
        "Frameworks": "Gin=gin-gonic/gin Echo=labstack/echo Fiber=gofiber/fiber chi=go-chi/chi "
        "Cobra=spf13/cobra gRPC=grpc Bubble_Tea=charmbracelet/bubbletea Kubernetes=client-go",
        "Data": "GORM PostgreSQL=jackc/pgx|lib/pq Redis=redis/go-redis SQLite=mattn/go-sqlite3",
        "Testing": "Testify=stretchr/testify Ginkgo=onsi/ginkgo",
    },
    "rubygems": {
        "Frameworks": "Rails Sinatra Hanami Sidekiq",
        "Data": "Active_Record=activerecord Sequel PostgreSQL=pg MySQL=mysql2 Redis",
        "Testing": "RSpec=rspec|rspec-rails|rspec-core Minitest Capybara",
        "Lint and types": "RuboCop Sorbet",
        "Build": "Rake",
        "Docs": "YARD Jekyll",
    },
    "composer": {
        "Frameworks": "Laravel=laravel/framework Symfony=symfony/framework-bundle Slim=slim/slim",
        "Data": "Doctrine=doctrine/orm|doctrine/dbal",
        "Testing": "PHPUnit=phpunit/phpunit Pest=pestphp/pest",
        "Lint and types": "PHPStan=phpstan/phpstan Psalm=vimeo/psalm",
    },
    "maven": _JVM,
    "gradle": _JVM,
    "nuget": {
        "Frameworks": "ASP.NET_Core=microsoft.net.sdk.web Avalonia",
        "Data": "Entity_Framework_Core=microsoft.entityframeworkcore Dapper PostgreSQL=npgsql",
        "Testing": "xUnit=xunit|xunit.v3 NUnit MSTest=mstest|mstest.testframework Moq",
    },
    "cmake": {
        "Frameworks": "Qt=qt5|qt6 Boost OpenCV CUDA=cuda|cudatoolkit",
        "Testing": "GoogleTest=gtest Catch2",
        "Docs": "Doxygen",
    },
    "pre-commit": {
        "Lint and types": "Ruff=ruff-pre-commit Black mypy=mirrors-mypy Flake8 isort "
        "ESLint=mirrors-eslint Prettier=mirrors-prettier golangci-lint",
    },
    "github-actions": {
        "Lint and types": "golangci-lint=golangci-lint-action",
        "Build": "GoReleaser=goreleaser-action",
    },
}
_ROLES = ("Frameworks", "Data", "Testing", "Lint and types", "Build", "Docs")

# For each ecosystem, the managers that leave a mark of their own, then the one to assume otherwise.
_MANAGERS: tuple[tuple[dict[str, str], dict[str, str]], ...] = (
    (
        {"uv.lock": "uv", "poetry.lock": "Poetry", "pdm.lock": "PDM", "Pipfile": "Pipenv"},
        dict.fromkeys(("pyproject.toml", "setup.py", "requirements.txt"), "pip"),
    ),
    (
        {"pnpm-lock.yaml": "pnpm", "yarn.lock": "Yarn", "package-lock.json": "npm"}
        | {"bun.lock": "Bun", "bun.lockb": "Bun", "deno.lock": "Deno", "deno.json": "Deno"},
        {"package.json": "npm"},
    ),
    (
        {"Cargo.toml": "Cargo", "go.mod": "Go modules", "go.work": "Go modules"}
        | {"Gemfile": "Bundler", "composer.json": "Composer", "pom.xml": "Maven"}
        | dict.fromkeys(("build.gradle", "build.gradle.kts", "gradlew"), "Gradle")
        | {"environment.yml": "conda", "pixi.lock": "pixi", "mix.exs": "Mix", "flake.nix": "Nix"}
        | {"Package.swift": "SwiftPM", "Podfile": "CocoaPods", "pubspec.yaml": "pub"}
        | {"vcpkg.json": "vcpkg", "conanfile.txt": "Conan", "conanfile.py": "Conan"},
        {},
    ),
)


def notable(manifests: Sequence[Manifest]) -> Tools:
    """Well-known direct dependencies."""
    found: dict[str, dict[str, None]] = {role: {} for role in _ROLES}
    own = {manifest.name for manifest in manifests}
    for manifest in manifests:
        known = _known(manifest.ecosystem)
        for dependency in manifest.dependencies:
            if dependency.group == "indirect" or dependency.name in own:
                continue
            for name in _spellings(dependency.name, manifest.ecosystem):
                if name in known:
                    role, label = known[name]
                    # A library that is only tested against React is not built on it.
                    if role != "Frameworks" or not _only_tested_against(dependency.group, label):
                        found[role][label] = None
    return {role: tuple(labels) for role, labels in found.items() if labels}


def merged(each: Sequence[Tools]) -> Tools:
    by_role = {role: [name for tools in each for name in tools.get(role, ())] for role in _ROLES}
    return {role: tuple(dict.fromkeys(names)) for role, names in by_role.items() if names}


def package_managers(paths: Collection[str]) -> tuple[str, ...]:
    found = []
    for marked, assumed in _MANAGERS:
        managers = [manager for file, manager in marked.items() if file in paths]
        found += managers or [manager for file, manager in assumed.items() if file in paths]
    if any(path.endswith((".sln", ".slnx", ".csproj")) and "/" not in path for path in paths):
        found.append("NuGet")
    return tuple(dict.fromkeys(found))


def _only_tested_against(group: str, label: str) -> bool:
    compiled_away = label in ("Svelte", "Nuxt", "Astro", "Electron", "Tailwind CSS")
    return group in ("dev", "test", "tests", "doc", "docs", "typing") and not compiled_away


@cache
def _known(ecosystem: str) -> dict[str, tuple[str, str]]:
    known = {}
    for role, row in _KNOWN.get(ecosystem, {}).items():
        for entry in row.split():
            label, _, packages = entry.partition("=")
            for package in (packages or label.lower()).split("|"):
                known[package] = role, label.replace("_", " ")
    return known


def _spellings(name: str, ecosystem: str) -> Iterator[str]:
    name = name.lower().replace("_", "-")
    if ecosystem == "go":  # Without the host and the major version.
        yield "/".join(name.split("/")[1:3])
    elif ecosystem in ("pre-commit", "github-actions"):
        yield name.rpartition("/")[2]
    else:
        yield from name.split(":")
