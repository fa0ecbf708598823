"""devmem's commands run in this process, which is ten times as fast as starting one."""

import io
import json
import random
import string
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from devmem.cli.main import main

TEAM = ".devmemory/memory"
AUTH = (
    "import os\n\n\ndef issue(user):\n    return sign(user, 24)\n\n\ndef revoke(token):\n    pass\n"
)
TOKEN = "gh" + "p_" + "".join(random.Random(5).choices(string.ascii_letters + string.digits, k=36))


class Done(NamedTuple):
    stdout: str
    stderr: str


class Commands:
    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, status=0, stdin="", cwd=None):
        with self.monkeypatch.context() as patch:
            patch.chdir(cwd or Path.cwd())
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            try:
                ended = main([*map(str, arguments)])
            except SystemExit as error:
                ended = error.code
        done = Done(*self.capsys.readouterr())
        assert ended == status and "This is a bug" not in done.stderr, (arguments, done)
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def remember(self, key, text, *arguments, **options):
        return self.json("remember", text, "--key", key, *arguments, **options)

    def listed(self, *arguments, **options):
        return self.json("memories", *arguments, **options)

    def results(self, *arguments, **options):
        return self.json("memory", "query", *arguments, **options)["results"]

    def found(self, *arguments, **options):
        return [each["id"] for each in self.results(*arguments, **options)]


def dated(kind, days_ago, text):
    moment = datetime.now(UTC) - timedelta(days=days_ago)
    return f"---\ntype: {kind}\nupdated: {moment.isoformat()}\n---\n{text}\n"


def holders(word, *folders):
    """The files, of any kind, that have that word in them."""
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if word.lower().encode() in file.read_bytes().lower()]
