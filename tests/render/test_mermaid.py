import json
import random
import re
import subprocess
from pathlib import Path
from typing import get_args

import pytest

from devmem.records.graph import Link, Node
from devmem.render.mermaid import flowchart

PARSER = Path(__file__).parent.parent / "support/mermaid"
pytestmark = pytest.mark.skipif(
    not (PARSER / "node_modules").exists(), reason=f"run `npm install` in {PARSER}"
)
PIECES = [
    *"\"'`[]{}()<>|#;&%\\\n\t:=~*$^!?",
    "end",
    "-->",
    "%%{init:{}}%%",
    "设计",
    "🙂",
    "a b",
    "",
]


def complaints(diagrams):
    done = subprocess.run(
        ["node", PARSER / "parse.js"], input=json.dumps(diagrams), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_no_name_can_break_a_diagram():
    chance = random.Random(1)
    roles, states = get_args(Node.__annotations__["role"]), get_args(Link.__annotations__["state"])

    def label():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 5)))

    diagrams = [
        flowchart(
            [Node(role, label(), role) for role in roles],
            [Link(*chance.choices(roles, k=2), state, label()) for state in states],
        )
        for _ in range(150)
    ]

    *ours, broken = complaints([*diagrams, "flowchart LR\n  a[(] --> end"])

    assert ours == [None] * len(diagrams)
    assert broken


def test_the_diagrams_of_real_builds_parse(repo):
    files = {
        "end.py": "import os\n",
        'we"ird (1).py': "import end\n",
        "web/[id].ts": "import '@a/b'\n",
    }
    repo.commit("Add", files)
    repo.build("Rewire", {"end.py": "import sys\n", "web/[id].ts": None})

    diagrams = re.findall(r"```mermaid\n(.*?)```", repo.note() + repo.note("HEAD~"), re.DOTALL)

    assert complaints(diagrams) == [None, None]
