"""Many people and processes at once, and what the frequent commands load."""

import subprocess
import sys

from devmem.app.memory import reading, refreshing
from devmem.app.memory.library import consult
from devmem.app.memory.space import open_space
from devmem.redact.secrets import redact
from tests.support.memory import AUTH, TEAM, TOKEN

HEAVY = ("yaml", "jinja2", "mistune", "tree_sitter", "pygit2", "devmem.redact.secrets")


def test_two_branches_that_add_memories_merge_and_git_stays_clean(devmem, repo):
    def add(text):
        devmem("remember", "Both sides know this", "--type", "decision")
        devmem("remember", text)
        repo.commit(f"Note that {text}")

    repo.git("switch", "-qc", "side")
    add("Always run the whole suite at night")
    repo.git("switch", "-q", "main")
    add("Always run the whole suite by day")

    for step in ("switch -q side", "rebase -q main", "switch -q main", "merge -q side"):
        repo.git(*step.split())
        devmem("memories")
        assert repo.git("status", "--porcelain") == ""
    repo.devmem("wait")

    assert len(devmem.listed()) == 3 and repo.git("status", "--porcelain") == ""
    assert repo.git("rev-list", "--count", "--branches") == "3"


def test_twenty_writers_at_once_lose_nothing(devmem, bare_repo):
    bare_repo.commit("Start")
    redact(TOKEN)  # or each of them would compile the secret rules
    jobs = [[f"Fact {n}", "--scope", ("team", "project", "global")[n % 3]] for n in range(12)]
    jobs += [["Said by many", "--key", f"same-{n}"] for n in range(4)]
    jobs += [[f"Version {n}", "--key", "shared", "--scope", "project"] for n in range(4)]

    writers = [
        subprocess.Popen(
            [sys.executable, "-m", "devmem", "remember", *job],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        for job in jobs
    ]  # fmt: skip
    printed = [writer.communicate(timeout=200)[0] for writer in writers]

    assert [writer.returncode for writer in writers] == [0] * 20, printed
    kept = devmem.json("memory", "list", "--include-history")["memories"]
    assert sorted(each["value"] for each in kept) == sorted({job[0] for job in jobs})
    assert len(devmem.listed()) == 14


def test_a_reader_keeps_in_the_index_what_a_writer_adds_meanwhile(devmem, monkeypatch):
    list_files = refreshing.memory_files

    def overtaken(space):
        listed = list(list_files(space))
        monkeypatch.setattr(refreshing, "memory_files", list_files)
        devmem.remember("k", "Socks are odd")
        return listed

    monkeypatch.setattr(refreshing, "memory_files", overtaken)
    assert len(consult(open_space(), lambda library: library.index.entries())) == 1


def test_a_process_that_started_earlier_sees_the_first_project_memory(devmem):
    space = open_space()
    devmem.remember("k", "Socks are odd", "--scope", "project")
    assert len(consult(space, lambda library: library.index.entries())) == 1


def test_a_slow_reader_does_not_put_an_older_text_back(devmem, bare_repo, monkeypatch):
    bare_repo.write({f"{TEAM}/k.md": "Old"})
    read_files = reading.read_files

    def overtaken(*arguments):
        read = read_files(*arguments)
        monkeypatch.setattr(reading, "read_files", read_files)
        devmem.remember("k", "New")
        return read

    monkeypatch.setattr(reading, "read_files", overtaken)
    (entry,) = consult(open_space(), lambda library: library.index.entries(kind="memory"))
    assert entry.memory.text == "New"


def test_reading_from_a_warm_index_loads_no_parser_or_scanner(devmem, bare_repo):
    bare_repo.commit("Start", {"auth.py": AUTH, "CLAUDE.md": "- Tokens must never be logged.\n"})
    devmem.remember("expiry", "Tokens expire", "--type", "decision", "--anchor", "auth.py::issue")
    devmem.remember("mine", "Tokens bore me", "--scope", "project")
    bare_repo.commit("Note", {f"{TEAM}/plain.md": "Tokens are signed"})
    devmem("memory", "sync")
    commands = ["memories", "recall expiry", "memory query tokens", "search tokens --in memory"]
    for command in commands:
        devmem(*command.split())

    script = "import sys; from devmem.cli.main import main\n"
    script += "for command in sys.argv[1:]: assert not main(command.split())\n"
    script += "print(*sys.modules, file=sys.stderr)"
    done = bare_repo.run(sys.executable, "-P", "-c", script, *commands)

    assert done.stdout.count("expire") >= 4
    assert [name for name in done.stderr.split() if name.startswith(HEAVY)] == []
