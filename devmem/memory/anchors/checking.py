"""Tells whether anchors still hold. Every listing asks, so a known answer must be cheap."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from devmem.analysis.code.languages import family
from devmem.git.repository import Repository
from devmem.memory.anchors.cache import Verdict, Verdicts
from devmem.memory.anchors.setting import with_folders
from devmem.memory.anchors.stamps import Disk
from devmem.records.memory import Anchor, AnchorState

_MOST_COMMITS = 200


def check_anchors(
    repository: Repository, anchors: Collection[Anchor], cache_folder: Path
) -> dict[Anchor, AnchorState]:
    """Each anchor's state against the work tree."""
    if not anchors:
        return {}
    disk, verdicts = Disk(repository), Verdicts(repository, cache_folder)
    review = _Review(disk)
    states: dict[Anchor, AnchorState] = {}
    doubtful: dict[Anchor, Verdict | None] = {}
    for anchor in anchors:
        verdict = verdicts.get(anchor)
        if verdict is None or not review.stands(verdict):
            doubtful[anchor] = verdict
            continue
        states[anchor] = verdict.state or AnchorState(anchor)
        if review.bring_up_to_date(verdict):
            verdicts.put(anchor, verdict)
    if doubtful:
        from devmem.memory.anchors.judging import judge  # It loads the parsers.

        for anchor, verdict in judge(disk, doubtful):
            states[anchor] = verdict.state or AnchorState(anchor)
            review.note_suspects(verdict)
            verdicts.put(anchor, verdict)
    verdicts.save()
    return states


class _Review:
    """Decides whether anything that a verdict rests on has changed."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._touched_since = cache(self._list_touched)

    def stands(self, verdict: Verdict) -> bool:
        disk = self._disk
        for path, stamp in verdict.stamps.items():
            if not disk.is_unchanged(path, stamp):
                return False
        if verdict.head is None:
            return True
        if verdict.head != disk.head:
            touched = self._touched_since(verdict.head)
            if touched is None or touched & verdict.stamps.keys():
                return False
            if self._suspects(verdict, touched):
                return False
        return verdict.awaits == "nothing" or not self._suspects(verdict, disk.uncommitted)

    def bring_up_to_date(self, verdict: Verdict) -> bool:
        """Saves the next review from asking git or reading files. False if there is no need."""
        disk, is_behind = self._disk, False
        for path, stamp in verdict.stamps.items():
            if stamp != disk.stamp(path):
                verdict.stamps[path], is_behind = disk.stamp(path), True
        if verdict.head is not None and verdict.head != disk.head:
            verdict.head, is_behind = disk.head, True
        return is_behind

    def note_suspects(self, verdict: Verdict) -> None:
        """They were searched in vain, and need not be again until they change."""
        if verdict.awaits != "nothing":
            suspects = self._suspects(verdict, self._disk.uncommitted)
            verdict.stamps |= {path: self._disk.stamp(path) for path in suspects}

    def _suspects(self, verdict: Verdict, paths: Iterable[str]) -> list[str]:
        """The files in which lost code may have turned up."""
        if verdict.state is None or verdict.awaits == "nothing":
            return []
        place = verdict.state.now
        language = family(place.path)
        new = [path for path in paths if path not in verdict.stamps and family(path) == language]
        if verdict.awaits == "anything":
            return new
        if place.symbol:
            word = place.symbol.rpartition(".")[2].encode(errors="replace")
            return [path for path in new if word in (self._disk.read(path) or b"")]
        return [path for path in new if path.rpartition("/")[2] == place.path.rpartition("/")[2]]

    def _list_touched(self, earlier: str) -> set[str] | None:
        """By the commits that only one of the two HEADs has. None if there is no telling."""
        if not (earlier.isalnum() and self._disk.head):
            return None
        listing = self._disk.repository.git.ask(
            "log", "--format=tformat://", "-z", "--name-only", "--no-renames", "--no-relative",
            "--root", "--diff-merges=separate", f"--max-count={_MOST_COMMITS}",
            f"{earlier}...{self._disk.head}", "--",
        )  # fmt: skip
        if listing is None or listing.count("//") >= _MOST_COMMITS:
            return None
        return with_folders({path.removeprefix("\n") for path in listing.split("\0")})
