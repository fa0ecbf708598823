"""Brings the memory index up to date for a hook that had no time to, or it never would."""

import sys
from pathlib import Path

from devmem.app.memory.library import consult
from devmem.app.memory.querying import anchored
from devmem.app.memory.space import space_at
from devmem.base.locks import try_lock


def main(folder: str) -> None:
    space = space_at(Path(folder))
    if space.has_anything() and space.prepare_cache():
        with try_lock(space.cache / "warming.lock") as held:
            if held:
                consult(space, anchored)


if __name__ == "__main__":
    main(sys.argv[1])
