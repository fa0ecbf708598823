"""Threads the definitions of a name, as they come and go, into one life for each meaning."""

from collections.abc import Iterable

from msgspec import Struct

from devmem.analysis.code.languages import family
from devmem.records.lineage import Happening, Milestone
from devmem.search.lineage.definitions import Site
from devmem.search.lineage.formatting import likeness
from devmem.search.lineage.past import EXCLUDED, Past
from devmem.search.lineage.standing import standing

_SAME_CODE = 0.6


class Turn(Struct, frozen=True):
    """The definitions that one commit took out and put in."""

    commit: str
    parent: str | None
    before: list[Site]
    gone: list[Site]
    come: list[Site]
    left_excluded: bool


class Stay(Struct, frozen=True):
    """A stretch of a life in one file."""

    first: Site | None
    last: Site


class Life:
    def __init__(self, site: Site, *, is_new: bool) -> None:
        self.site, self.is_alive = site, True
        self.is_renamed = False
        self.birth = site if is_new else None
        self.names = {site.name}
        self.milestones: list[Milestone] = []
        self.stays: list[Stay] = []
        self.arrival = self.birth
        self.adoptions: list[tuple[Site, Site]] = []
        """Two sightings between which it passed to another class of the same file."""

    @property
    def is_accounted_for(self) -> bool:
        """Both its beginning and, if it has one, its end are known."""
        changes = [each.change for each in self.milestones]
        return changes[:1] == ["added"] and (self.is_alive or changes[-1] == "removed")

    @property
    def paths(self) -> set[str]:
        return {stay.last.path for stay in self.stays}

    def leave(self, site: Site) -> None:
        self.stays.append(Stay(self.arrival, site))
        self.site, self.is_alive = site, False
        self.names.add(site.name)

    def arrive(self, site: Site) -> None:
        self.site, self.arrival, self.is_alive = site, site, True
        self.names.add(site.name)


class Lives:
    def __init__(self, past: Past, present: list[Site]) -> None:
        self._past, self._present = past, present
        self.all: list[Life] = []

    def take(self, turn: Turn) -> None:
        """Oldest first."""
        come = list(turn.come)
        pairs = [(_kinship(old, new), old, new) for old in turn.gone for new in come]
        heirs: dict[Site, Site] = {}
        for score, old, new in sorted(pairs, key=lambda pair: -pair[0]):
            if score >= _SAME_CODE and old not in heirs and new in come:
                heirs[old] = new
                come.remove(new)
        leaving = [(self._life_of(old, turn.before), old) for old in turn.gone]
        mourned = {life for life, _ in leaving if life.is_alive}
        for life, old in leaving:
            life.leave(old)
        for life, old in leaving:
            if heir := heirs.get(old):
                life.arrive(heir)
                life.milestones.append(Milestone(turn.commit, "moved", heir.path, heir.span))
            elif life in mourned and not self._hand_over(life):
                life.milestones.append(Milestone(turn.commit, "removed", old.path))
        for site in come:
            self._welcome(site, turn)

    def settle(self) -> None:
        """HEAD has the last word, since merges add and drop things too."""
        living = [(self._life_of(site, self._present), site) for site in self._present]
        for life in self.all:
            life.is_alive = False
        for life, site in living:
            life.leave(site)
            life.is_alive = True
            while life.milestones and life.milestones[-1].change == "removed":
                life.milestones.pop()

    def _life_of(self, site: Site, beside: Iterable[Site]) -> Life:
        here = [life for life in reversed(self.all) if life.site.path == site.path]
        taken = {each.name for each in beside if each.path == site.path}
        same = [life for life in here if life.site.name == site.name]
        # Its owner was renamed, or it passed to another class of the same file.
        strays = [life for life in here if life.is_alive and life.site.name not in taken]
        # A merge carried it into a file that the other side had renamed.
        carried = (
            life
            for life in reversed(self.all)
            if life.is_alive
            and life.site.name == site.name
            and standing(life.site.path) == standing(site.path)
            and self._past.text(site.commit, life.site.path) is None
        )
        same.sort(key=lambda life: not life.is_alive)
        strays.sort(key=lambda life: -likeness(life.site.text, site.text))
        life = next(iter(same or strays or carried), None)
        if life is None:
            life = Life(site, is_new=False)
            self.all.append(life)
        elif life.site.name != site.name:
            life.adoptions.append((life.site, site))
        life.site = site
        return life

    def _welcome(self, site: Site, turn: Turn) -> None:
        is_new = not self._past.is_boundary(site.commit)
        for life in reversed(self.all):
            old = life.site
            if life.is_alive and (old.path, old.name) == (site.path, site.name):
                return  # The same change, made on two branches.
        dead = (life for life in reversed(self.all) if not life.is_alive)
        change: Happening = "added"
        if revived := next((life for life in dead if _is_back(life.site, site)), None):
            life, end = revived, revived.milestones[-1:]
            if end and end[0].commit == turn.parent and end[0].path != site.path:
                life.milestones.pop()  # A move, made in two commits.
                change = "moved"
            life.arrive(site)
        else:
            life = Life(site, is_new=is_new)
            self.all.append(life)
            if turn.left_excluded:
                change = "moved"
                self._past.remark(EXCLUDED)
        if is_new:
            life.milestones.append(Milestone(site.commit, change, site.path, site.span))

    def _hand_over(self, life: Life) -> bool:
        """A move in two commits: a copy was made, and now the original goes for good."""
        if any(
            (each.path, each.name) == (life.site.path, life.site.name) for each in self._present
        ):
            return False
        for heir in self.all[self.all.index(life) + 1 :]:
            copy = heir.birth
            if (
                heir.is_alive
                and copy
                and not (life.birth and life.birth.commit == copy.commit)
                and copy.name == life.site.name
                and standing(copy.path) == standing(life.site.path)
                and _kinship(life.site, copy) >= 1.8
            ):
                moved = Milestone(copy.commit, "moved", copy.path, copy.span)
                heir.milestones[:1] = [*life.milestones, moved]
                heir.stays[:0] = life.stays
                heir.names |= life.names
                heir.adoptions += life.adoptions
                heir.birth = life.birth
                self.all.remove(life)
                return True
        return False


def _is_back(old: Site, new: Site) -> bool:
    is_alike = standing(old.path) == standing(new.path) and _kinship(old, new) >= 1 + _SAME_CODE
    return old.name == new.name and (old.path == new.path or is_alike)


def _kinship(old: Site, new: Site) -> float:
    """How alike their code is, plus one for the same qualified name."""
    if family(old.path) != family(new.path):
        return 0
    score = likeness(old.text, new.text)
    if standing(old.path) != standing(new.path) and score < _SAME_CODE:
        return 0
    is_namesake = old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
    is_peer = standing(old.path) == standing(new.path)
    return score + (old.name == new.name) + (is_namesake + is_peer) / 20
