"""The builds that say what a withdrawn one said, and so go with it."""

from collections.abc import Iterable, Mapping

from devmem.records.build import BuildData
from devmem.store.folds import Folds
from devmem.store.numbers import read_numbers
from devmem.store.place import Place


def relatives(
    place: Place, builds: Mapping[str, BuildData], withdrawn: Iterable[BuildData]
) -> list[str]:
    """Among `builds`: earlier versions, copies and folded commits, and theirs in turn."""
    numbers, folds = read_numbers(place), Folds(place)
    found = {data.commit: data for data in withdrawn}
    todo, given = list(found.values()), len(found)
    for data in todo:
        versions = [each for each in numbers if numbers[each] == numbers.get(data.commit)]
        earlier = versions[: versions.index(data.commit)] if versions else []
        copies = [commit for commit, other in builds.items() if data.is_copy_of(other)]
        for commit in (*earlier, *copies, *folds.sources(data.commit)):
            if commit in builds and commit not in found:
                found[commit] = builds[commit]
                todo.append(builds[commit])
    return list(found)[given:]
