import pytest

from devmem.git.reflog import Entry


@pytest.mark.parametrize(
    ("action", "made"),
    [
        ("commit: Fast-forward the tape", True),
        ("commit (initial): Start", True),
        ("commit (merge): Merge branch 'a'", True),
        ("rebase -i (squash): Add", True),
        ("pull --rebase origin main (pick): Add", True),
        ("pull -q --rebase https://example.com/a.git (pick): Add", True),
        ("pull https://example.com/a.git: Merge made by the 'ort' strategy.", True),
        ("merge side: Merge made by the 'ort' strategy.", True),
        ("merge side: Fast-forward", False),
        ("pull --rebase: Fast-forward", False),
        ("cherry-pick: fast-forward", False),
        ("rebase: fast-forward", False),
        ("rebase (start): checkout main", False),
        ("rebase (finish): returning to refs/heads/a", False),
        ("checkout: moving from a to commit", False),
        ("reset: moving to HEAD~", False),
        ("clone: from /a", False),
    ],
)
def test_only_entries_that_create_a_commit_count(action, made):
    assert Entry("0" * 40, 0, action).made_commit is made
