import pytest

from devmem.app.indexing import peek_at_index, update_index
from devmem.app.workspace import open_workspace
from devmem.search.history.clearing import commits_without
from devmem.search.lineage.mentions import sightings
from devmem.search.lineage.past import Past

FILLER = "".join(f"line {number}\n" for number in range(299))
UNSEEN = {
    "hyphenated": {"a.txt": "--no-retryLimit-check\n"},
    "in a long compound": {"a.txt": "very-" * 9 + "retryLimit\n"},
    "late in a line": {"a.txt": "word " * 70 + "retryLimit\n"},
    "late in a file": {"a.txt": f"{FILLER}one\ntwo\nretryLimit\n"},
    "late in a commit": {f"{n}.txt": FILLER for n in range(4)} | {"z.txt": "retryLimit\n"},
    "late in a patch": {"a.txt": ("word " * 55 + "\n") * 200 + "retryLimit\n"},
    "in a lock file": {"yarn.lock": "retryLimit\n"},
    "in a masked value": {"a.ini": "password = retryLimit!93\n"},
}


def indexed(repo):
    workspace = open_workspace(repo.path)
    workspace.place.dir.mkdir(exist_ok=True)
    update_index(workspace)
    return workspace


def seen(workspace, word):
    def without(word):
        return peek_at_index(workspace, lambda index: commits_without(index, word))

    past = Past(workspace.repository, lambda _: False, without)
    return [each.commit for each in sightings(past, word, past.head)], without(word)


@pytest.mark.parametrize("files", UNSEEN.values(), ids=UNSEEN)
def test_a_word_is_found_where_the_index_does_not_have_it(bare_repo, files):
    other = bare_repo.commit("Start", {"other.txt": "retry\n"})
    commit = bare_repo.commit("Add", files)

    assert seen(indexed(bare_repo), "retryLimit") == ([commit], {other})


def test_renames_and_commits_that_are_not_indexed_are_read(bare_repo):
    added = bare_repo.commit("Add", {"a.txt": "retryLimit\n"})
    bare_repo.git("mv", "a.txt", "b.txt")
    moved = bare_repo.commit("Move", {})
    workspace = indexed(bare_repo)
    removed = bare_repo.commit("Remove", {"b.txt": "nothing\n"})

    assert seen(workspace, "retryLimit") == ([removed, moved, added], set())


def test_a_word_that_is_never_indexed_clears_nothing(bare_repo):
    commit = bare_repo.commit("Add", {"a.txt": "this\n"})

    assert seen(indexed(bare_repo), "this") == ([commit], set())
