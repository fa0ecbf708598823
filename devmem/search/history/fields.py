"""How much a word counts in each part of a commit. docs/benchmarks.md has what they score."""

WEIGHTS = {
    "subject": 4.0,
    "paths": 2.0,
    "build": 2.0,
    "body": 0.5,
    "merge": 0.3,
    "added": 0.3,
    "headers": 0.3,
    "removed": 0.03,
}
