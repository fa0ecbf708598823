from concurrent.futures import ThreadPoolExecutor

from devmem.git.notes_ref import note_blobs, notes_tip, write_notes
from devmem.git.repository import discover


def many_commits(repo, count):
    stream = "commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n" * count
    repo.git("fast-import", "--quiet", input=stream)
    return repo.git("rev-list", "main").split()


def test_concurrent_writers_lose_no_note(bare_repo):
    commits = many_commits(bare_repo, 40)
    repository = discover(bare_repo.path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda commit: write_notes(repository, {commit: commit.encode()}), commits))
    assert bare_repo.noted() == set(commits)


def test_notes_that_git_moves_between_folders_are_neither_changed_nor_doubled(bare_repo):
    first, second, third = many_commits(bare_repo, 3)
    repository = discover(bare_repo.path)
    write_notes(repository, {first: b"one", second: b"two"})
    in_folders = notes_tip(repository)

    bare_repo.git("notes", "--ref=devmem", "add", "-m", "three", third)

    assert "/" not in bare_repo.git("ls-tree", "-r", "refs/notes/devmem")
    assert note_blobs(repository, notes_tip(repository), since=in_folders).keys() == {third}
    write_notes(repository, {first: b"again"})
    assert bare_repo.note(first) == "again"
