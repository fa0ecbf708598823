"""Other agents' files, as atoms."""

import pytest

from tests.support.memory import TOKEN, holders
from tests.support.repo import Repo

FACT = "The zanzibar service must be restarted after every schema change."
OTHER = "Invoices are rounded to whole cents before they are stored."


@pytest.fixture
def atom(devmem, bare_repo):
    bare_repo.commit("Instruct", {"CLAUDE.md": f"# Notes\n\n- {FACT}\n- {OTHER}\n"})
    devmem("memory", "sync")
    (found,) = devmem.found("zanzibar")
    return found


def test_nothing_is_harvested_until_it_is_asked_for(devmem, bare_repo, home):
    bare_repo.write({"AGENTS.md": f"- {FACT}\n"})

    (source,) = devmem.json("memory", "sources", "--preview")["sources"]
    assert (source["path"], source["atoms"]) == ("AGENTS.md", 1)
    assert devmem.found("zanzibar") == [] and not holders("zanzibar", home)

    assert devmem.json("setup")["harvest"]["atoms"] == 1
    devmem("config", "set", "--global", "harvest", "false")
    assert devmem.found("zanzibar") == []


def test_an_atom_cites_its_lines_and_stays_in_its_project(devmem, atom, tmp_path):
    shown = devmem.json("memory", "show", atom)

    assert (shown["kind"], shown["value"], shown["source"]) == ("atom", FACT, "CLAUDE.md:3")
    assert devmem.listed() == {}
    assert devmem.found("zanzibar", cwd=Repo.create(tmp_path / "other").path) == []


def test_only_changed_sources_are_read_again(devmem, bare_repo, atom):
    assert devmem.json("memory", "sync")["read"] == []

    bare_repo.write({"CLAUDE.md": None, "AGENTS.md": f"- {OTHER}\n"})
    synced = devmem.json("memory", "sync")

    assert (synced["read"], synced["removed"]) == (["AGENTS.md"], ["CLAUDE.md"])
    assert devmem.found("zanzibar") == []


def test_a_pasted_briefing_adds_nothing(devmem, bare_repo):
    devmem.remember("k", OTHER)
    pasted = f"- {FACT}\n\n"
    for _ in range(5):
        pasted += devmem("prime").stdout + "\n"
        bare_repo.write({"CLAUDE.md": pasted})
        assert devmem.json("memory", "sync")["atoms"] == 1
    assert [each["value"] for each in devmem.results("zanzibar")] == [FACT]


def test_a_forgotten_atom_stays_gone_and_its_file_is_untouched(devmem, bare_repo, home, atom):
    devmem("forget", atom, "--yes")
    assert not holders("zanzibar", home)

    for command in ("sync", "clear", "sync"):
        devmem("memory", command)
        assert devmem.found("zanzibar", "--include-history") == []
    assert devmem.found("invoices") and not holders("zanzibar", home)
    assert bare_repo.git("status", "--porcelain") == ""


def test_a_promoted_atom_does_not_return_when_the_memory_is_forgotten(devmem, atom):
    assert "CLAUDE.md" in devmem("memory", "edit", atom, "New", status=1).stderr
    devmem("memory", "promote", atom, "--key", "k")
    assert devmem.listed() == {"k": FACT} and devmem.found("zanzibar") == ["k"]

    devmem("forget", "k", "--yes")
    assert devmem.found("zanzibar") == []


def test_secrets_in_a_source_are_audited_and_never_kept(devmem, bare_repo, home):
    password = TOKEN[-14:][::-1]
    lines = [
        f"- The staging database is postgres://app:{password}@db.example.com/shop for tests.",
        f"- Publish the staging build with the token {TOKEN} from a laptop.",
    ]
    bare_repo.write({"CLAUDE.md": "\n".join(lines)})

    before = devmem.json("memory", "audit")["secrets"]
    printed = [devmem("memory", *each.split()) for each in ("sync", "audit", "query staging")]
    for name in devmem.found("staging"):
        devmem("memory", "promote", name)

    assert [each["source"] for each in before] == ["CLAUDE.md:1", "CLAUDE.md:2"]
    assert len(devmem.listed()) == 2
    for secret in (password, TOKEN):
        assert secret not in str([before, printed])
        assert not holders(secret, home, bare_repo.path / ".devmemory")


def test_the_audit_finds_copies_and_files_that_are_gone(devmem, bare_repo):
    bare_repo.commit("Start", {"tools/make.sh": ""})
    rules = f"- {FACT}\n- Always build the site with `tools/make.sh` before a release.\n"
    bare_repo.commit("Tidy", {"tools/make.sh": None, "CLAUDE.md": rules, "AGENTS.md": f"- {FACT}"})
    devmem("memory", "sync")

    audit = devmem.json("memory", "audit")

    assert [each["source"] for each in audit["duplicates"]] == ["AGENTS.md"]
    assert audit["stale"] == [
        {"source": "CLAUDE.md:2", "what": "names tools/make.sh, which is gone"}
    ]


def test_the_audit_sees_past_a_path_that_is_named_often_or_cannot_exist(devmem, bare_repo):
    bare_repo.commit("Start", {"tools/make.sh": ""})
    bare_repo.commit("Tidy", {"tools/make.sh": None})
    examples = f"`{'long' * 80}/name.py` " + "`src/example.py` " * 250
    devmem.remember("build", f"{examples} are built by `tools/make.sh`")

    (finding,) = devmem.json("memory", "audit")["stale"]

    assert finding["what"] == "names tools/make.sh, which is gone"
