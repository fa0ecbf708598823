"""What `doctor` reports at once, and what `--fix` may not do."""

import shutil

import pytest


@pytest.mark.parametrize("was_installed", [False, True])
def test_a_repair_does_not_install(bare_repo, was_installed):
    bare_repo.commit("Start")
    for command in ("install", "uninstall") * was_installed:
        bare_repo.devmem(command)

    report = bare_repo.devmem("doctor", "--fix", status=1).stdout

    assert "Run `devmem install`" in report
    assert not (bare_repo.path / ".git/hooks/post-commit").exists()


def test_a_repair_makes_up_for_a_deleted_state_folder(repo):
    shutil.rmtree(repo.path / ".git/devmem")

    repo.devmem("doctor", "--fix")

    assert "Add b" in repo.await_note(repo.commit("Add b", {"b.txt": "b\n"}))


def test_a_corrupt_index_hides_no_other_problem(repo):
    repo.write({".git/devmem/index/history.db": "x" * 5000, ".git/hooks/post-commit": None})

    report = repo.devmem("doctor", status=1).stdout

    assert "is corrupt" in report and "Capture is off" in report
    repo.devmem("doctor", "--fix")


def test_a_memory_that_cannot_be_read_is_a_problem(repo):
    repo.write({".devmemory/memory/tax.md": "<<<<<<< HEAD\nNet\n=======\nGross\n>>>>>>> topic\n"})

    assert "memory/tax.md" in repo.devmem("doctor", status=1).stdout
