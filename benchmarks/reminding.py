"""How often the prompt hook speaks: on the project's changelog entries, and on other prompts.

uv run python benchmarks/reminding.py CLONE CHANGELOG_FILE PROMPTS.jsonl

Each line of the last has a `prompt` or a `query` that is not about the project.
"""

import argparse
import json
from itertools import count
from pathlib import Path

from harness import Copy, scratch
from recall import cases

from devmem.app.recall.handling import recall
from devmem.records.agent_event import AgentEvent


def measure(copy, changelog, others):
    copy.run("devmem", "config", "set", "exclude", changelog.partition(".")[0] + "*")
    copy.run("devmem", "install")
    copy.run("devmem", "wait")
    sessions = map(str, count())

    def told(prompt):
        where = (next(sessions), str(copy.path))
        return recall(AgentEvent("claude-code", "prompt", "", *where, prompt=prompt))

    answers = [(told(entry), commit) for entry, commit in cases(copy, changelog)]
    spoken = [commit[:10] in text for text, commit in answers if text]
    wrong = sum(bool(told(prompt)) for prompt in others)
    print(
        f"speaks on {len(spoken) / len(answers):.1%} of {len(answers)} entries,",
        f"naming the right commit in {sum(spoken) / len(spoken):.0%} of those,",
        f"and on {wrong / len(others):.1%} of {len(others)} other prompts",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("changelog")
    parser.add_argument("prompts", type=Path)
    options = parser.parse_args()
    rows = map(json.loads, options.prompts.read_bytes().splitlines())
    prompts = [row.get("prompt") or row["query"] for row in rows]
    with scratch() as folder:
        measure(Copy(options.clone, folder / "copy"), options.changelog, prompts)
