"""Validation: the tests that a commit touched, those that cover it, and how to run them."""

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.kinds import language
from devmem.pipeline.grounding import Ground, cut
from devmem.records.change import Change


class Answer(Struct, frozen=True):
    cases: tuple[str, ...] = ()
    manual_steps: tuple[str, ...] = ()
    mock_inputs: tuple[str, ...] = ()


class Validation(Struct, frozen=True):
    tests: dict[str, list[str]]
    """Names, by whether they were added, changed or removed."""
    test_files: tuple[str, ...]
    """Touched, but with no test that can be named."""
    related: dict[str, list[str]]
    """Untouched test files, with the touched symbols that each names."""
    changes_code: bool
    """And no test inside a source file may have changed along with it."""
    commands: tuple[str, ...]
    cases: tuple[str, ...] = ()
    manual_steps: tuple[str, ...] = ()
    mock_inputs: tuple[str, ...] = ()

    @property
    def code_files(self) -> list[str]:
        return [path for path in self.test_files if language(path)]

    @property
    def data_files(self) -> list[str]:
        return [path for path in self.test_files if not language(path)]


def analyse(change: Change) -> Validation:
    tests: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
    unnamed = []
    for file in change.files:
        found = [each for each in file.symbols if each.symbol.kind == "test"]
        if file.kind == "test" and not found and language(file.path) in ("C", "C++"):
            # C has no convention that marks a test, so a test file's functions stand for them.
            found = [
                each
                for each in file.symbols
                if each.symbol.kind == "function" and each.symbol.name != "main"
            ]
        for each in found:
            tests[each.change].append(each.symbol.name.rpartition(" > ")[2].removeprefix("tests."))
        is_edited = (file.added or file.removed) and not file.whitespace_only
        if file.kind == "test" and is_edited and not found:
            unnamed.append(file.path)
    moved = set(tests["added"]) & set(tests["removed"])
    for kind in ("added", "removed"):
        tests[kind] = [name for name in tests[kind] if name not in moved]
    return Validation(
        tests=tests,
        test_files=tuple(unnamed),
        related={
            path: [mention.name for mention in change.mentions if mention.path == path]
            for path in change.related_tests
        },
        changes_code=any(event.verb != "documented" for event in change.events)
        and not any(file.may_change_tests for file in change.files),
        commands=change.test_commands,
    )


def enrich(static: Validation, answer: Answer, ground: Ground) -> Validation:
    inputs = (cut(text, 600) for text in answer.mock_inputs[:3])
    return replace(
        static,
        # A test that is yet to be written has a name that the repository does not.
        cases=ground.items(answer.cases, names=False),
        manual_steps=ground.items(answer.manual_steps),
        mock_inputs=tuple(dict.fromkeys(filter(None, inputs))),
    )
