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
        list(pool.map(lambda commit: write_notes(repository, {commit: commit}), commits))
    assert bare_repo.noted() == set(commits)


def test_notes_moving_into_folders_are_not_taken_for_removals(bare_repo):
    commits = many_commits(bare_repo, 300)
    repository = discover(bare_repo.path)
    write_notes(repository, {commit: commit for commit in commits[:200]})
    flat = notes_tip(repository)

    write_notes(repository, {commit: commit for commit in commits[200:]})

    assert "/" in bare_repo.git("ls-tree", "-r", "refs/notes/devmem")
    changed = note_blobs(repository, notes_tip(repository), since=flat)
    assert None not in changed.values()
    assert changed.keys() >= set(commits[200:])
    assert bare_repo.note(commits[0]) == commits[0]
