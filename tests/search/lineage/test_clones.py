"""The same questions in unusual repositories."""

import pytest

from devmem.base.errors import DevmemError
from devmem.search.lineage.past import EXCLUDED, PARTIAL, SHALLOW
from tests.support.repo import Repo

CODE = "def total(items):\n    prices = [item.price for item in items]\n    return sum(prices, 0)\n"
WHOLE = [("Rename", "moved", "b.py"), ("Change", "changed", "a.py"), ("Add", "added", "a.py")]


def build(repo):
    repo.commit("Add", {"a.py": CODE})
    repo.commit("Change", {"a.py": CODE.replace("0", "1")})
    repo.commit("Rename", {"a.py": None, "b.py": CODE.replace("0", "1")})
    return repo


def stories(ask):
    return [ask.lines("b.py", 3), ask.file("b.py"), *ask.symbol("total")]


def test_sha256(tmp_path, ask):
    ask = ask.within(build(Repo.create(tmp_path / "new", "--object-format=sha256")))
    assert [ask.told(story) for story in stories(ask)] == [WHOLE[1:], WHOLE, WHOLE]


def test_user_settings_change_nothing(bare_repo, ask, home):
    build(bare_repo)
    before = stories(ask)
    (home / "attributes").write_text("* -diff\n")
    settings = f"""blame.ignoreRevsFile=missing blame.showRoot=false blame.blankBoundary=true
        diff.noprefix=true diff.mnemonicPrefix=true diff.renames=copies diff.context=9
        diff.interHunkContext=9 diff.algorithm=patience diff.external=false diff.orderFile=missing
        color.ui=always color.diff=always color.grep=always log.follow=true log.showRoot=false
        log.decorate=full format.pretty=oneline grep.lineNumber=true grep.column=true
        grep.patternType=perl core.abbrev=5 core.attributesFile={home.as_posix()}/attributes"""
    for setting in settings.split():
        bare_repo.git("config", *setting.split("="))
    assert stories(ask) == before


def test_a_shallow_boundary_is_not_called_added(bare_repo, ask, tmp_path):
    ask = ask.within(build(bare_repo).clone(tmp_path / "shallow", "--depth=2"))
    found = stories(ask)
    assert [ask.told(story) for story in found] == [[], WHOLE[:1], WHOLE[:1]]
    assert {story.remarks for story in found} == {(SHALLOW,)}


def test_a_blobless_clone_answers_and_downloads_nothing(bare_repo, ask, tmp_path):
    build(bare_repo).git("config", "uploadpack.allowFilter", "true")
    clone = bare_repo.clone(tmp_path / "blobless", "--filter=blob:none")
    objects = clone.git("count-objects", "-v")
    line, file, symbol = found = stories(ask.within(clone))
    assert all(PARTIAL in story.remarks for story in found)
    assert ask.told(line) == ask.told(file) == WHOLE
    assert "story of their file" in line.remarks[-1]
    assert ask.told(symbol) == WHOLE[:1]
    assert clone.git("count-objects", "-v") == objects


def test_an_excluded_earlier_name_is_never_told(bare_repo, ask):
    build(bare_repo)
    found = stories(ask.within(excluded=["a.py"]))
    assert "a.py" not in repr(found)
    assert {story.remarks for story in found} == {(EXCLUDED,)}
    assert ask.told(found[2]) == WHOLE[:1]


def test_an_excluded_path_is_unknown(bare_repo, ask):
    build(bare_repo)
    ask = ask.within(excluded=["a.py", "b.py"])
    for question in (lambda: ask.lines("b.py", 1), lambda: ask.file("b.py")):
        with pytest.raises(DevmemError, match=r"^There is no file b\.py in .* history\.$"):
            question()
    for name in ("total", "totel"):
        with pytest.raises(DevmemError, match=rf"^There is no {name} in .* history\.$"):
            ask.symbol(name)
