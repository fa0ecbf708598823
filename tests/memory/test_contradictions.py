from devmem.memory.contradictions.finding import (
    Contradiction,
    Statement,
    contradictions_of,
    find_contradictions,
)

CLASHING = """
Use mocks in the API tests | Never use mocks in API tests
In API tests, use mocks. | Avoid mocks in the API tests because they hide bugs.
Commit the lock file | The lock file must not be committed
Don't squash release commits | Always squash release commits
Caching is enabled in production | Caching is disabled in prod
Force pushes are allowed on feature branches | Force pushes are forbidden on feature branches
Code review is required | Code review is optional
Production deploys run on Railway | Production deploys run on Fly.io
Production deploys run on Zephyr | Production deploys run on Nimbus
Use pnpm | Use npm for installs
Use pnpm, not npm | This project uses npm
Never use yarn | Package manager: yarn
Tokens expire after 24h | Tokens expire after 1 hour
The default branch is main | The default branch is develop
Indent with tabs | Use 4 spaces for indentation
Use 2-space indentation | Indent with four spaces
Prefer interfaces over types | Prefer types over interfaces
We use PostgreSQL for the main database | We use MySQL for the main database
The API listens on port 8000 | The API listens on port 9000
We use Python 3.11 | We use Python 3.12
Max line length is 88 characters | Maximum line length: 100 chars
Use single quotes | Use double quotes for strings
Retry failed uploads 3 times | Retry failed uploads 5 times
Feature flags are on in staging | Feature flags are off in staging
You can't push to main | You can push to main
The billing service is owned by Alice | The billing service is owned by Bob
Use Black for formatting | Format with Ruff
Help text is cut at 60 visible characters | Help text is cut at 80 characters
Invoices fall due after 30 calendar days | Invoices fall due after 2 weeks
Accounts lock after 3 failed attempts | Accounts lock after 5 failed attempts
Passwords need at least 2 special characters | Passwords need at least 1 special character
"""
COMPATIBLE = """
Use pnpm | Use pnpm
Never use npm | Use pnpm
Never use npm | Never use yarn
Use pnpm, not npm | Prefer pnpm over yarn
Tokens expire after 24h | Tokens expire after 1 day
The upload limit is 1,024 KB | The upload limit is 1MB
The database is Postgres | The database is PostgreSQL
We use Python 3.11 | We use Python 3.11.4
Requires Python 3.11+ | Requires Python 3.12
Indent with spaces | Indent with 2 spaces
Production deploys run on Railway | Staging deploys run on Fly.io
Use mocks in unit tests | Never use mocks in integration tests
Access tokens expire after 1 hour | Refresh tokens expire after 30 days
Use tabs in Makefiles | Use spaces in YAML
We support PostgreSQL | We support MySQL
Use npm or pnpm | Use pnpm
Service 12 listens on port 8012 | Service 13 listens on port 8013
Service 12 is deprecated | Service 13 is deprecated
The API is fast | The API is stateless
The frontend imports the shared types | The shared types never import the frontend
Run lint before tests | Never run tests before lint
Never disable the linter | Enable the linter
The cache is warm. Never delete it. | The log is huge. Delete it.
The CLI uses the store | The store never uses the CLI
Not all tests use mocks | Tests use mocks
Retry on 502 | Retry on 503
Open port 80 | Open port 443
Tests run on Linux | Tests run on Windows
Use ruff | Use black
Use Prettier | Use ESLint
The importer needs Python 2.7 | The exporter needs Python 3.12
Use snapshots (no review needed) | Use snapshots
✅ Restarted the worker | ❌ Restarted the worker
❌ "Trust me" | Red flags; "Trust me"
MySQL backup guide | SQLite backup guide
Should we use mocks? | Never use mocks
Invoices fall due after 14 calendar days | Invoices fall due after 2 weeks
Refunds arrive within 5 business days | Refunds arrive within 7 days
Passwords need at least 2 special characters | Passwords need at least 12 characters
Sessions expire after 30 idle minutes | Sessions expire after 12 hours
Migration 2 takes hours | Migration 3 takes hours
Python 3.11 full builds are slow | Python 3.12 builds are slow
"""


def pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def memories(*texts):
    return [Statement(str(number), text) for number, text in enumerate(texts)]


def test_a_plain_clash_is_suggested_once_in_either_order():
    cases = pairs(CLASHING) + [pair[::-1] for pair in pairs(CLASHING)]
    assert [pair for pair in cases if len(find_contradictions(memories(*pair))) != 1] == []


def test_statements_that_can_both_hold_are_left_alone():
    assert [pair for pair in pairs(COMPATIBLE) if find_contradictions(memories(*pair))] == []


def test_a_new_statement_gets_only_its_own_contradictions_with_the_clash_quoted():
    others = memories("Use npm", "Use pnpm", "Production deploys run on Fly.io")
    new = Statement("new", "Production deploys run on Railway")
    assert contradictions_of(new, others) == [Contradiction("new", "2", "Railway / Fly.io")]


def suggested(one, other, *, headings=("", ""), files=("CLAUDE.md", "AGENTS.md"), reach=((), ())):
    atoms = list(map(Statement, "ab", (one, other), headings, files, reach))
    return [found.reason for found in find_contradictions(atoms)]


def test_files_disagree_through_the_commands_and_versions_that_they_mention():
    assert suggested("Check with `npm test`", "```sh\npnpm build\n```") == ["npm test / pnpm build"]
    assert suggested("A shop in Next.js 14", "Stack: Next.js 15") == ["Next.js 14 / Next.js 15"]
    assert not suggested("Never run `npm test`", "```sh\npnpm build\n```")
    assert not suggested("We migrated from Next.js 14", "Stack: Next.js 15")
    assert not suggested("Built with Vue 3, keeping the Vue 2 layout", "Stack: Vue 3")
    assert not suggested("Icons: Lucide React 1.2", "Stack: React 19")


def test_a_stated_package_manager_counts_unless_its_row_is_about_a_folder():
    assert suggested("Language: Elm; Package manager: yarn", "Check with `npm test`")
    assert not suggested("Folder: `site/`; Package manager: yarn", "Check with `npm test`")


def test_samples_and_remarks_on_a_version_pick_nothing():
    asides = (
        "```yaml\nscript: npm test\n```",
        "Bad:\n```sh\n# Slow. It checks everything.\nnpm test\n```",
        "1. Enter `cd site`. 2. Check with `npm test`",
        "Fill the tables with `npm run build:seeds`",
        "In Vue 2, filters are global",
        "```sh\nnpm test  # oder yarn test\n```",
        "Vue 2 offers global filters",
        "Filters were removed with Vue 2",
    )
    assert [text for text in asides if suggested(text, "Vue 3, built by `pnpm build`")] == []


def test_a_dispute_that_many_files_mention_is_suggested_once():
    texts = ("Stack: Vue 2", "A shop in Vue 2.7", "Stack: Vue 3", "Views are in Vue 3.4")
    atoms = [Statement(text, text, source=f"{n}.md") for n, text in enumerate(texts)]
    assert len(find_contradictions(atoms)) == 1


def test_guides_to_two_tools_do_not_clash():
    rules = ("Use Heroku for previews", "Use Vercel for previews")
    assert suggested(*rules)
    assert not suggested(*rules, files=("rules/heroku.mdc", "rules/vercel.mdc"))


def test_rules_for_different_parts_of_a_project_do_not_clash():
    rules = ("Indent with tabs", "Indent with spaces")
    assert suggested(*rules, headings=("Style", "Formatting"), reach=(("**/*.ts",), ()))
    assert not suggested(*rules, headings=("Backend > Style", "Frontend > Style"))
    assert not suggested(*rules, files=("rules/go.mdc", "rules/python.mdc"))
    assert not suggested(*rules, reach=(("docs",), ("tools",)))
    assert not suggested(*rules, reach=(("docs",), ()))
    assert not suggested(*rules, headings=("Style > Bad", "Style > Good"))


def test_a_bare_setting_takes_its_subject_from_its_heading():
    settings = ("Timeout: 30s", "Timeout: 5s")
    assert suggested(*settings, headings=("Uploads", "Limits > Uploads"))
    assert not suggested(*settings, headings=("Uploads", "Login"))
    assert not suggested("Has 40 lines of code", "Has 90 lines of code", headings=("Cart", "Login"))


def test_one_file_contradicts_itself_only_within_a_section():
    rules, files = ("Indent with tabs", "Indent with spaces"), ("CLAUDE.md", "CLAUDE.md")
    assert suggested(*rules, files=files, headings=("Style", "Style"))
    assert not suggested(*rules, files=files, headings=("Recipes", "Manifests"))
    assert not suggested(*rules, files=files, headings=("Recipes > Style", "Manifests > Style"))
    assert not suggested("Timeout: 30s", "Timeout: 5s", files=files)


def test_the_items_of_a_list_do_not_contradict_each_other():
    lists = (
        ("Order: 17; State: shipped to Oslo", "Order: 18; State: shipped to Oslo"),
        ("Fetch the data. Set the timeout to 9 minutes.", "Lint. Set the timeout to 2 minutes."),
        ("Guests read only. Can edit pages.", "Bots are muted. Cannot edit pages."),
    )
    assert [items for items in lists if suggested(*items, files=("a.md", "a.md"))] == []


def test_rows_of_a_table_and_numbered_steps_are_not_rival_values():
    assert not suggested("Kind: page; Limit: 300", "Kind: hook; Limit: 100")
    assert not suggested("To release: 1. Tag the commit", "To release: 2. Upload the wheel")


def test_thousands_of_look_alikes_give_a_bounded_answer():
    copies = memories(*["Use npm", "Use pnpm"] * 1000)
    assert 0 < len(find_contradictions(copies)) < 20
    assert not find_contradictions(memories(*(f"The timeout is {n}s" for n in range(2000))))
