from devmem.records.graph import Link, Node
from devmem.render.markdown import fence
from devmem.render.mermaid import flowchart
from devmem.tui.diagram import with_diagrams_drawn

SHOP = {"shop/cart.py": "from shop import tax\n\n\ndef total():\n    return tax.RATE\n"}


def test_builds_are_listed_drawn_searched_filtered_and_explained(explore, devmem, bare_repo):
    bare_repo.commit("Add tax", {"shop/__init__.py": "", "shop/tax.py": "RATE = 1\n"})
    message = "Add [bold]carts[/x] \x1b]0;title\x07\n\nBecause buyers want several socks at once."
    bare_repo.commit(message, SHOP)
    devmem("record", "HEAD")
    bare_repo.write({"shop/tax.py": "RATE = 2\n"})
    devmem("record", "-p", "Double the tax")
    user = explore()
    assert "draft 002 Double the tax" in user.screen and "1 Builds 2" in user.screen

    screen = user.press("down").screen
    assert screen.count("Add [bold]carts[/x]") >= 2 and "\x1b" not in screen
    assert "╰━━▶ □" in screen and "flowchart" not in screen
    assert user.press("w").browser.prompt.value == "/why shop/cart.py"
    assert "Because buyers want several socks" in user.press("enter").screen

    assert user.press("escape").enter("tax").titles[:2] == ["Double the tax", "Add tax"]
    assert "Not recorded" in user.press("down").screen
    assert user.choose("Kind", "draft").titles == ["Double the tax"]
    assert "Build 001" in user.enter("/show 1").screen
    assert "not found" in user.press("escape").enter("/show 9").said

    # With no copy of its own, this clone must have been sent the note.
    (bare_repo.path / f".git/devmem/recovery/{bare_repo.head()}.md").unlink()
    screen = user.enter("/reset").press("r", "down").screen
    assert "fetched 001" in screen and "from a fetched" in screen


def test_a_diagram_keeps_its_names_and_a_foreign_one_is_left_alone():
    nodes = [Node("a", 'a "[x]".py', "touched"), Node("b", "requests", "external")]
    chart = fence(flowchart(nodes, [Link("a", "b", "removed")]), "mermaid")
    assert '■ a "[x]".py\n╰──× ◇ requests  (dropped import)' in with_diagrams_drawn(chart)
    foreign = "```mermaid\nflowchart LR\n  a --> b\n```"
    assert with_diagrams_drawn(foreign) == foreign


def test_a_label_that_names_half_a_character_can_still_be_printed():
    assert "■ a\ufffd" in with_diagrams_drawn('```mermaid\nflowchart LR\n  n1["a#55296;"]\n```')
