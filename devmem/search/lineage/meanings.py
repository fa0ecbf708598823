"""Which of a word's lives a qualified name means, and which of those matters most."""

import re
from itertools import dropwhile

from devmem.analysis.code.languages import is_parsed
from devmem.git.trees import list_tree
from devmem.search.lineage.definitions import Site
from devmem.search.lineage.lives import Life
from devmem.search.lineage.past import Past
from devmem.search.lineage.standing import TEST, is_copy, standing

_PACKAGE = re.compile(r"^(?:package|namespace) ([\w.\\]+)", re.MULTILINE)


def meanings(past: Past, lives: list[Life], owners: list[str], word: str, path: str) -> list[Life]:
    """With a `path`, only those that have been in there."""
    if path:
        found = _meant(past, [life for life in lives if path in life.paths], owners)
    else:
        found = _meant(past, lives, owners) or _exported(past, lives, owners)
    # A constructor bears the name of its class, whose story has its changes too.
    asked = [life for life in found if _is_constructor(life) == (word in owners)]
    return asked or found


def _is_constructor(life: Life) -> bool:
    *owners, word = life.site.name.split(".")
    return owners[-1:] == [word] and life.site.symbol.kind == "method"


def importance(life: Life) -> tuple[int, bool, bool, int]:
    site = life.site
    rank = max(standing(site.path), TEST * (site.symbol.kind == "test"))
    return rank, not life.is_alive, not site.symbol.public, -len(site.source)


def _meant(past: Past, lives: list[Life], owners: list[str]) -> list[Life]:
    """What comes before the last word may be a class, now or once, or a module or package."""

    def fit(name: str, site: Site) -> bool:
        known = {*name.split(".")[:-1], *re.split(r"[/.]", site.path.replace("-", "_"))}
        if owners and (package := _PACKAGE.search(past.text(site.commit, site.path) or "")):
            known.update(re.findall(r"\w+", package[1]))
        return known.issuperset(owners)

    found = [life for life in lives if any(fit(name, life.site) for name in life.names)]
    return sorted(found, key=lambda life: not fit(life.site.name, life.site))


def _exported(past: Past, lives: list[Life], owners: list[str]) -> list[Life]:
    """A package or module may offer what is defined elsewhere, as `pytest.warns` is."""
    if not lives or not owners:
        return []
    paths = (path for path in list_tree(past.repository, past.head) if is_parsed(path))
    modules = {
        part.strip("_")
        for path in paths
        if not past.is_excluded(path) and not is_copy(path)
        for part in path.rpartition(".")[0].replace("-", "_").split("/")
    }
    inner = list(dropwhile(lambda owner: owner.strip("_") in modules, owners))
    if inner:
        return _meant(past, lives, inner)
    return lives if any("." not in life.site.name for life in lives) else []
