"""What the rules know of English and of software. Words are given in any inflection."""

from Stemmer import Stemmer

stem = Stemmer("english", 0).stemWord


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


FILLER = stems(
    """a an the is are be been am do does to of in on at for with by as via into inside within and
    we our us you your i my me please must should can may shall will need always ever all every each
    use prefer favor favour make sure ensure keep have has get go run now currently strictly only
    directly project repo repository codebase team : = allow permit"""
)
NEGATIONS = stems("not no never forbid forbidden prohibited banned disallow ❌ ✗")
# Not by stem, which would take `options` for `optional`.
OPPOSITES = {
    word: stem(opposite)
    for opposite, *words in _groups(
        """enable disable disabled disables, true false, required optional, safe unsafe,
        include exclude excluded excludes, supported unsupported, public private,
        immutable mutable, synchronous asynchronous, automatically manually"""
    )
    for word in words
}
SAME = {
    stem(word): stem(usual)
    for usual, *words in _groups(
        """production prod, development dev, database db, directory folder dir, required mandatory,
        deploy deployment, config configuration, javascript js, typescript ts, minimum min,
        maximum max under below limit, node nodejs node.js, next.js nextjs, postgresql postgres,
        fly.io fly, mongodb mongo, tailwind tailwindcss, vue vue.js, live located"""
    )
    for word in words
}
# What these point to is outside the clause.
POINTERS = stems("it they them this that these those here there otherwise then else such")
# With one of these, a value is one of several.
HEDGES = stems(
    """or can may might could also support example like option open alternative either both
    compatible available work was were try allow permit add include"""
)
# A name or a number straight after one of these is the value of a setting.
LINKS = stems("is are be : =")
PLACING = stems("deploy host live stored owned written")
SETTINGS = stems(
    """branch port region owner maintainer version timeout directory name prefix license timezone
    language framework manager runner provider database format encoding bucket domain url level
    length width size model queue maximum minimum default"""
)

# A job takes one member of a family. After the colon come words that only name the job.
_FAMILIES = """npm pnpm yarn bun: package manager management install dependencies node javascript
pip poetry uv pipenv pdm conda: package manager management install dependencies python
postgresql mysql mariadb sqlite mongodb dynamodb: database main primary
railway fly.io heroku vercel netlify aws gcp azure digitalocean: deploy host platform
jest vitest mocha jasmine: test unit framework runner write
pytest unittest: test unit framework runner write python
playwright cypress selenium: test e2e end-to-end framework
prisma drizzle typeorm sequelize: orm database
redis memcached: cache
webpack vite parcel: bundler build tool
prettier biome: format formatter code
black ruff yapf: format formatter code python
eslint biome oxlint: lint linter
django flask fastapi: web framework
react vue svelte angular: framework
maven gradle: build tool
tabs spaces: indent code
single-quotes double-quotes: strings
camelcase snake_case pascalcase kebab-case upper_snake_case: names case convention
github-actions circleci jenkins buildkite travis: ci
redis rabbitmq kafka sqs: queue broker
stripe paddle braintree: payments billing
sentry rollbar bugsnag: error tracking
rest graphql grpc: api
monday tuesday wednesday thursday friday saturday sunday: weekly
squash rebase: merge"""
FAMILIES = {
    members.split()[0]: (stems(members), stems(job))
    for members, job in (line.split(":") for line in _FAMILIES.splitlines())
}
# `Use ruff` does not say for which job.
VERSATILE = stems("ruff biome redis aws gcp azure rest")
VERSIONED = stems(
    """python node java ruby php rust typescript react next.js vue angular svelte django rails
    laravel tailwind postgresql mysql expo"""
)
LANGUAGES = stems("python javascript typescript go rust java kotlin swift ruby php css sql yaml")
# Statements that differ within one of these are about different things.
PARTS = [
    stems("production staging development local ci"),
    stems("frontend backend server client mobile ios android web api cli desktop"),
    LANGUAGES,
]
# Between a number and its unit, these leave the measure what it is. `Idle` or `special` would not.
WAYS_OF_COUNTING = frozenset(
    ["visible", "printable", "unicode", "calendar", "full", "whole", "total", "consecutive"]
)
UNITS = {
    name: (dimension, size)
    for dimension, sizes in {
        "time": {
            "ms millisecond": 1,
            "s sec second": 1_000,
            "m min minute": 60_000,
            "h hr hour": 3_600_000,
            "d day": 86_400_000,
            "week": 604_800_000,
            "month": 2_592_000_000,
            "year": 31_104_000_000,
        },
        "bytes": {"byte": 1, "kb kib": 2**10, "mb mib": 2**20, "gb gib": 2**30},
        "share": {"% percent": 1},
        "width": {"char character column": 1},
    }.items()
    for names, size in sizes.items()
    for name in names.split()
}
