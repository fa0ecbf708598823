"""What each conversation with an agent has been told: an empty file for each thing."""

import time
from contextlib import suppress
from pathlib import Path

from devmem.base.digests import label_for
from devmem.base.paths import home

_KEPT_SECONDS = 14 * 86_400


class Told:
    """A conversation with no id is never remembered."""

    def __init__(self, agent: str, session: str) -> None:
        self._all = home() / "told"
        self._folder = self._all / label_for(f"{agent} {session}") if session else None

    def has_heard(self, name: str) -> bool:
        return self._folder is not None and (self._folder / name).exists()

    def tell(self, name: str) -> bool:
        """False if it has heard that, perhaps from a hook that runs beside this one."""
        try:
            if self._folder:
                self._folder.mkdir(parents=True, exist_ok=True)
                (self._folder / name).touch(exist_ok=False)
        except OSError:
            return not self.has_heard(name)
        return True

    def reset(self) -> None:
        if self._folder:
            _remove(self._folder)

    def clear_out_old_ones(self) -> None:
        with suppress(OSError):
            for folder in self._all.iterdir():
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    _remove(folder)


def _remove(folder: Path) -> None:
    from shutil import rmtree  # slow to import, and a prompt never needs it

    rmtree(folder, ignore_errors=True)
