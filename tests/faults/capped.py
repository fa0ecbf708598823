"""Large inputs, and devmem with 1 GB of memory and two minutes of CPU."""

import random
import subprocess

KB, MB = 1024, 1024 * 1024
WORDS = [f"{a}{b}" for a in ("sock", "hat", "cart", "till", "shelf") for b in range(400)]


def prose(size):
    chance = random.Random(size)
    block = "".join(
        f"## {chance.choice(WORDS)}\n\n{' '.join(chance.choices(WORDS, k=120))}.\n\n"
        for _ in range(200)
    )
    return (block * (size // len(block) + 1))[: size - 1] + "."


def capped(repo, *words, stdin="", program="devmem"):
    command = ["prlimit", f"--data={1024 * MB}", "--cpu=120", program, *words]
    done = subprocess.run(command, cwd=repo.path, input=stdin, text=True, capture_output=True)
    said = done.stdout + done.stderr
    assert done.returncode in (0, 1, 2) and "This is a bug" not in said, said[-500:]
    return said
