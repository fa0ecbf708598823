import json

import pytest

TEAM = ".devmemory/team.json"
TOKEN = "ghp_" + "x7Kq2LmZ9vBn4RtY8wPc3JdF6hGs1AeU5oXi"


def test_no_team_file_and_a_sound_one_both_pass(bare_repo):
    assert bare_repo.json("check") == {"ok": True, "files": [], "faults": [], "stale": []}
    bare_repo.write({TEAM: '{"exclude": ["private/**"], "share": false}'})
    assert bare_repo.json("check") == {"ok": True, "files": [TEAM], "faults": [], "stale": []}
    assert not (bare_repo.path / ".git/devmem").exists()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"exclude": [', "not valid JSON"),
        ("[]", "must hold a JSON object"),
        ('{"exlude": []}', "Did you mean exclude?"),
        ('{"zzz": 1}', "unknown setting 'zzz'"),
        ('{"share": "perhaps"}', "share must be true or false"),
        ('{"API-KEY": null}', "sets api_key, which a repository may not"),
    ],
)
def test_a_fault_is_named_and_fails(bare_repo, text, complaint):
    bare_repo.write({TEAM: text})
    assert complaint in bare_repo.devmem("check", status=1).stdout


def test_every_fault_is_listed_and_no_secret_is_repeated(bare_repo):
    bare_repo.write({TEAM: json.dumps({"base_url": "x", "exclude": [TOKEN], TOKEN: 1}, indent=1)})

    report = bare_repo.json("check", status=1)

    assert [fault["line"] for fault in report["faults"]] == [None, None, 4, 6]
    assert TOKEN[10:].lower() not in str(report).lower()


def test_a_link_is_not_followed(bare_repo):
    bare_repo.write({"elsewhere/team.json": "{}"})
    (bare_repo.path / ".devmemory").symlink_to("elsewhere")
    assert "symbolic link" in bare_repo.devmem("check", status=1).stdout


@pytest.mark.parametrize("name", ["README.md", "notes.txt"])
def test_a_secret_in_a_file_beside_the_memories_fails(devmem, bare_repo, name):
    file = f".devmemory/memory/{name}"
    bare_repo.commit("Start", {file: "Our notes\n"})
    devmem("check")

    bare_repo.write({file: f"Our notes\nLog in with {TOKEN}\n"})

    report = devmem("check", status=1).stdout
    assert f"{name}:2 holds a secret" in report and TOKEN not in report
