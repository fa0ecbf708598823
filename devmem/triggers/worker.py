"""The detached worker that a hook starts. It exits as soon as it has nothing to do."""

import os
import sys
from contextlib import suppress

from devmem.base.startup import start_lightly


def detach() -> None:
    """Before anything slow: whoever ran git may be waiting for an inherited pipe to close."""
    if sys.platform != "win32":
        os.closerange(3, 1 << 16)
        with suppress(OSError):  # already a session leader
            os.setsid()


def main(state_dir: str, *job: str) -> None:
    from pathlib import Path

    from devmem.store.place import Place
    from devmem.triggers.lanes import draft, exchange_notes, hand_over, work

    place = Place(Path(state_dir).resolve().parent)
    if job == ("draft",):
        draft(place)
    elif job:
        exchange_notes(place, after_push="now" not in job)
    else:
        work(place)
    try:
        Path.cwd()
    except FileNotFoundError:
        hand_over(place)


if __name__ == "__main__":
    detach()
    start_lightly()
    main(*sys.argv[1:])
