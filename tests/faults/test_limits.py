"""Stated limits, just under and far over, with 1 GB of memory and two minutes of CPU."""

import json

import pytest

from tests.faults.capped import KB, MB, capped, prose
from tests.support.memory import TEAM

pytestmark = pytest.mark.slow


def code(size):
    return "".join(f"def step_{n:07}(): return {n:07}\n" for n in range(size // 35))


def remembered(repo, size):
    return capped(repo, "remember", "-", stdin=prose(size))


def tagged(repo, count):
    return capped(repo, "remember", "Tagged", *(f"--tag=t{n}" for n in range(count)))


def keyed(repo, size):
    return capped(repo, "remember", "Keyed", "--key", "k" * size)


def front_matter(repo, size):
    repo.write({f"{TEAM}/socks.md": f"---\nnote: {'a ' * (size // 2)}\n---\nSocks come in pairs\n"})
    return capped(repo, "check")


def memory_file(repo, size):
    repo.write({f"{TEAM}/socks.md": "Socks come in pairs" + "\n" * size})
    return capped(repo, "check")


def harvested(repo, size):
    repo.write({"AGENTS.md": prose(size)})
    return capped(repo, "memory", "sync")


def imported(repo, size):
    repo.write({"in.json": json.dumps({f"k{size}": f"Socks, {size}"}) + " " * size})
    return capped(repo, "memory", "import", "in.json")


def document(repo, size):
    repo.write({f"d{size}.md": prose(size)})
    return capped(repo, "docs", "add", f"d{size}.md")


def prompt(repo, size):
    return capped(repo, "record", "-p", prose(size), "HEAD")


def shown(repo, size):
    repo.write({"page.md": prose(size)})
    return capped(repo, "show", "page.md")


def drafted_file(repo, size):
    repo.write({"big.txt": prose(size)})
    return capped(repo, "record")


def drafted_files(repo, count):
    repo.write({f"many/{n}.txt": f"{n}\n" for n in range(count)})
    return capped(repo, "record")


def committed_file(repo, size):
    repo.commit("Add steps", {f"s{size}.py": code(size)}, hooks=False)
    return capped(repo, "show", "HEAD")


def committed_files(repo, count):
    repo.commit("Add", {f"m{count}/s{n}.py": f"def f{n}(): 1\n" for n in range(count)}, hooks=False)
    return capped(repo, "show", "HEAD")


@pytest.mark.parametrize(
    ("attempt", "under", "over", "refusal"),
    [
        (remembered, 99_000, 50 * MB, "100,000"),
        (tagged, 30, 3000, "30 tags"),
        (keyed, 80, 100_000, "80 char"),
        (front_matter, 15_900, 400_000, "16,000"),
        (memory_file, 500 * KB, 100 * MB, "512"),
        (harvested, 1_990_000, 100 * MB, "2 MB"),
        (imported, 63_000_000, 300 * MB, "64 MB"),
        (document, 29_900_000, 300 * MB, "30 MB"),
        (prompt, 49_900, 120_000, "50,000"),
        (shown, 10 * MB - KB, 200 * MB, "10 M"),
        (drafted_file, 31_900_000, 300 * MB, "32 MB"),
        (drafted_files, 9_990, 40_000, "10,000"),
        (committed_file, MB - KB, 30 * MB, "too big to read"),
        (committed_files, 990, 20_000, "too big to read"),
    ],
)
def test_a_limit_refuses_only_what_is_over_it(repo, attempt, under, over, refusal):
    said = attempt(repo, under)
    assert refusal not in said and "Error" not in said, said[-500:]
    assert refusal in (said := attempt(repo, over)), said[-500:]


def test_a_query_and_a_hooks_input_of_any_size_are_taken(repo, monkeypatch):
    monkeypatch.setenv("DEVMEM_HOOK_TIMEOUT_MS", "60000")  # or a busy host decides the outcome
    repo.devmem("remember", "Socks come in pairs")
    assert "socks-come-in-pairs" in capped(
        repo, "search", "-", stdin="socks pairs " + prose(50 * MB)
    )
    for size in (15 * MB, 200 * MB):
        event = {"hook_event_name": "UserPromptSubmit", "cwd": str(repo.path), "session_id": "s"}
        payload = json.dumps(event | {"prompt": prose(size)})
        capped(repo, "claude-code", "recall", stdin=payload, program="devmem-agent-hook")
        assert ("16 MB" in capped(repo, "doctor")) == (size > 16 * MB)


def test_a_note_is_read_up_to_its_limit_and_a_larger_one_is_left_as_it_is(repo):
    def noted(size):
        commit = repo.build(f"Add {size}", {f"{size}.py": "def step(): pass\n"})["commit"]
        text = repo.note(commit).replace("## Summary\n", f"## Summary\n\nNeedle. {prose(size)}\n")
        blob = repo.git("hash-object", "-w", "--stdin", input=text)
        repo.git("notes", "--ref=devmem", "add", "-f", "-C", blob, commit)
        said = capped(repo, "show", commit)
        assert "Error" not in capped(repo, "wait") + capped(repo, "log") + capped(repo, "context")
        assert commit[:7] in capped(repo, "search", f"Add {size}")
        assert repo.git("notes", "--ref=devmem", "list", commit) == blob
        return said

    assert "Needle" in noted(2 * MB - 8 * KB)
    assert "2 MiB" in noted(300 * MB)
