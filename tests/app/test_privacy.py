import json

from tests.support.model_server import Reply, example
from tests.support.repo import section

# Made up, and assembled here so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Zk3vQ8xT1mB7nR4cW9yL2pD6sH0fJ5aG8eUo"
PASSWORD = "vK7q" + "Rm2xZp9w"
URL = f"postgres://shop:{PASSWORD}@db.example.com/shop"
SECURITY = "Security & Vulnerability Check"


def test_secrets_reach_no_request_note_view_or_log(repo, server, home):
    def echo_a_secret(request):
        answer = example(request.schema)
        answer["summary"]["account"] = f"It uses {TOKEN}."
        return Reply(json.dumps(answer))

    server.respond = echo_a_secret
    repo.use_model(server, share_findings=True)
    files = {
        "db.py": f'"""Uses {URL}."""\n\n# TODO: rotate {TOKEN}\n'
        f'def connect(url="{URL}"):\n    pass\n',
        "bare.py": f"FALLBACK = {PASSWORD!r}\n",
        "requirements.txt": f"lib @ https://ci:{PASSWORD}@example.com/lib.zip\n",
        "README.md": f"# Shop\n\nConnect to the shop with {URL} and {TOKEN} today.\n",
        ".env": "PLAIN=envfilecontent\n",
    }
    repo.commit(f"Use {TOKEN}\n\nThe database is {URL}", files)
    repo.devmem("record", "-p", f"Connect to {URL}", "HEAD")
    build = repo.json("show", "HEAD")
    repo.build("Drop it", {"db.py": "def connect(url=None):\n    pass\n"})

    seen = repo.everything_stored(home) + "".join(each.prompt for each in server.requests)
    assert "def connect(" in seen
    assert len(server.requests) >= 2
    for secret in (TOKEN, PASSWORD, "envfilecontent"):
        assert secret not in seen
    findings = section(build["markdown"], SECURITY)
    assert "The commit message holds a secret" in findings
    assert "`db.py:3`: a secret" in findings
    assert "`.env`" in findings


def test_findings_stay_out_of_the_note_and_the_request_unless_shared(repo, server):
    repo.use_model(server)
    repo.build("Be careful", {"safe.py": "def run(text):\n    return text\n"})
    build = repo.build("Be quick", {"quick.py": "def run(text):\n    return eval(text)\n"})

    assert "`quick.py:2`: `eval`" in section(build["markdown"], SECURITY)
    assert section(repo.note(), SECURITY) == section(repo.note("HEAD~"), SECURITY)
    assert "quick.py:2" not in repo.note() + server.requests[1].prompt

    repo.devmem("config", "set", "share_findings", "true")
    repo.devmem("record", "--force", "--static", "HEAD")
    assert "`quick.py:2`: `eval`" in repo.note()


def test_excluded_paths_are_neither_read_nor_named(repo, server, home):
    repo.use_model(server, exclude=["*.csv"])
    repo.devmem("config", "set", "--global", "exclude", "drafts")
    repo.devmem("config", "set", "--team", "exclude", "src/hush/")
    hidden = ("data/hiddenname.csv", "a/drafts/hiddenname.py", "src/hush/hiddenname.py")

    files = dict.fromkeys(hidden, "def hiddenword():\n    pass\n")
    build = repo.build("Add things", files | {"src/open.py": "def shown():\n    pass\n"})

    assert [file["path"] for file in build["files"]] == [".devmemory/team.json", "src/open.py"]
    assert "3 excluded files" in build["markdown"]
    assert "hidden" not in repo.everything_stored(home) + server.requests[0].prompt


def test_a_commits_own_team_exclusions_hold_after_a_switch_of_branch(repo):
    repo.git("checkout", "-qb", "side")
    files = {".devmemory/team.json": '{"exclude": ["hush.py"]}', "hush.py": "x = 1\n"}
    commit = repo.commit("Add", files, hooks=False)
    repo.git("checkout", "-q", "main")
    assert "hush.py" not in repo.await_note(commit)


def test_markup_and_escapes_in_a_commit_stay_text(repo):
    message = "Add <img src=x> {{ 7*7 }} \x1b[31mred\n\n## Summary\n<script>x</script>\n[a](b) -->"
    build = repo.build(message, {'we"ird`]|.py': "import os\n"})

    shown = repo.devmem("show", "1").stdout + repo.devmem("log").stdout
    assert "\x1b" not in shown + repo.note()
    for text in ("Add <img src=x> {{ 7*7 }} red", "<script>x</script>", "[a](b) -->"):
        assert text in shown
    assert build["markdown"].count("\n## Summary") == 1
    assert "\\<script>" in build["markdown"]
    assert repo.note().split("<!-- devmem")[1].count("-->") == 1
