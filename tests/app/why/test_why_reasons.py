import base64
import json
import random
import textwrap

import pytest

CHANGES = """# Changes

- Socks are listed by colour.
- `cart_total` rounds to cents, since banks
  refuse fractions. #12
- The basket survives a restart.
"""
ENTRY = "`cart_total` rounds to cents, since banks refuse fractions. #12"
TOKEN = "ghp_" + "R7kq2Zx9LmN4vB8cT1yW6uE3sD5fG0hJaPoI"


def reason(repo, target="src/cart.py:3"):
    event = repo.json("why", target)["events"][0]
    return event["reason"], event["source"]


def test_the_message_body_is_quoted_without_trailers(shop, round_totals):
    commit = round_totals("Round totals\n\nBanks refuse\nfractions.\n\nSigned-off-by: A <a@b.c>")
    event = shop.json("why", "src/cart.py:3")["events"][0]
    assert event["commit"] == commit
    assert (event["change"], event["title"]) == ("changed", "Round totals")
    assert event["date"][:10] == shop.git("log", "-1", "--format=%as")
    assert (event["reason"], event["source"]) == ("Banks refuse fractions.", "the commit message")


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Fixes #3\n\nCo-authored-by: A <a@b.c>",
        "Thanks @some-one!",
        "* feat: round the cents of each cart_total\n\n* test: cover it",
        "* round totals\n\n* run the linter again\n\n* Merge branch 'main' into rounding",
        "<!-- Say why. -->\n## Checklist\n\n- [x] I ran the tests",
    ],
)
def test_a_title_or_boilerplate_is_no_reason(shop, round_totals, body):
    round_totals(f"Round totals\n\n{body}")
    assert reason(shop) == (None, None)
    assert "no reason recorded" in shop.devmem("why", "src/cart.py:3").stdout


@pytest.mark.parametrize("target", ["cart_total", "why round to cents"])
def test_of_several_changelog_entries_the_one_about_the_target_is_quoted(
    shop, round_totals, target
):
    round_totals("Prepare the spring sale", {"CHANGES.md": CHANGES})
    assert reason(shop, target) == (ENTRY, "CHANGES.md:4")


def test_a_line_of_a_file_that_has_changed_since_is_cited_at_its_commit(shop, round_totals):
    round_totals(files={"CHANGES.md": CHANGES})
    shop.commit("Drop the list", {"CHANGES.md": None})
    assert reason(shop, "cart_total") == (ENTRY, "CHANGES.md:4 at that commit")


def test_entries_about_other_things_are_not_quoted(shop, round_totals):
    round_totals(files={"CHANGES.md": "- Socks are listed by colour.\n- The basket survives.\n"})
    assert reason(shop, "cart_total") == (None, None)


def test_a_reworded_entry_is_not_a_reason(shop, round_totals):
    shop.commit("Write changes", {"CHANGES.md": CHANGES})
    round_totals(files={"CHANGES.md": CHANGES.replace("`cart_total`", "cart_total()")})
    assert reason(shop, "cart_total") == (None, None)


def test_a_changelog_fragment_is_quoted_without_its_front_matter(shop, round_totals):
    round_totals(files={".changeset/odd.md": '---\n"shop": patch\n---\n\nBanks want cents.\n'})
    assert reason(shop) == ("Banks want cents.", ".changeset/odd.md:5")


def test_added_docs_that_name_the_symbol_are_quoted(shop, round_totals):
    text = "`cart_total` gives whole cents, which the payment service demands."
    round_totals(files={"docs/pay.md": f"# Pay\n\nSocks are warm and come in pairs.\n\n{text}\n"})
    assert reason(shop, "cart_total") == (text, "docs/pay.md:5")


def test_a_comment_is_quoted_only_for_the_lines_that_it_covers(shop):
    code = (
        "def cart_total(prices):\n    total = sum(prices, 0)\n\n"
        "    # Banks refuse fractions\n    # of a cent.\n    return round(total, 2)\n"
    )
    shop.commit("Tidy", {"src/cart.py": code})
    quoted = ("Banks refuse fractions of a cent.", "a comment at src/cart.py:4")
    assert reason(shop, "src/cart.py:6") == quoted
    assert reason(shop, "src/cart.py:2") == (None, None)


def test_the_merge_gives_its_reason_and_its_link(shop, round_totals):
    shop.git("remote", "add", "origin", "https://me:hunter2@github.com/socks/shop.git")
    shop.git("switch", "-c", "cents")
    round_totals()
    shop.git("switch", "main")
    message = "Merge pull request #9 from me/cents\n\nBanks refuse fractions of a cent."
    shop.git("merge", "--no-ff", "-m", message, "cents")
    source = f"the message of merge {shop.head()[:8]}"
    assert reason(shop) == ("Banks refuse fractions of a cent.", source)
    text = shop.devmem("why", "src/cart.py:3").stdout
    assert "  https://github.com/socks/shop/pull/9\n" in text
    assert "hunter2" not in text


def test_a_prompt_comes_first_and_is_said_to_be_from_a_note(shop, round_totals):
    round_totals("Round totals\n\nBanks refuse fractions.")
    shop.devmem("record", "HEAD", "-p", "Stop the failed payments")
    assert reason(shop) == ("Stop the failed payments", "the prompt, in the build's note")


def test_a_prompt_yields_to_the_reason_that_matches_the_question(shop, round_totals):
    round_totals("Round totals\n\nBanks refuse fractions.")
    shop.devmem("record", "HEAD", "-p", "Stop the failed payments")
    assert reason(shop, "why do banks refuse it")[0] == "Banks refuse fractions."
    assert reason(shop, "why round totals")[0] == "Stop the failed payments"


def test_a_prompt_that_repeats_the_title_yields_to_any_reason(shop, round_totals):
    round_totals("Round totals\n\nBanks refuse fractions.")
    shop.devmem("record", "HEAD", "-p", "round the totals")
    assert reason(shop) == ("Banks refuse fractions.", "the commit message")


def test_secrets_and_escapes_are_not_quoted(shop, round_totals):
    round_totals(f"Round with {TOKEN}\n\nThe bank \x1b[31mrefused {TOKEN} twice.")
    for options in ((), ("--json",)):
        text = shop.devmem("why", "src/cart.py:3", *options).stdout
        assert "The bank refused" in text
        assert TOKEN[4:] not in text


def test_a_secret_that_only_the_code_gives_away_is_masked_in_the_message(shop):
    value = "x9Kq2mZ7vB4nW8"
    shop.commit(f"Log in\n\nThe bank gave us {value} today.", {"a.py": f'password = "{value}"\n'})
    quoted, _ = reason(shop, "a.py")
    assert quoted.startswith("The bank gave us")
    assert value not in quoted


def test_an_excluded_changelog_is_not_quoted(shop, round_totals):
    round_totals(files={"CHANGES.md": CHANGES})
    shop.write({".devmemory/team.json": json.dumps({"exclude": ["CHANGES.md"]})})
    assert reason(shop, "cart_total") == (None, None)


def test_a_long_reason_is_cut_at_a_sentence_and_wrapped(shop, round_totals, monkeypatch):
    round_totals("Round totals\n\n" + "Banks refuse fractions of a cent. " * 500)
    assert reason(shop)[0] == ("Banks refuse fractions of a cent. " * 17).strip()
    monkeypatch.setenv("COLUMNS", "50")
    assert max(map(len, shop.devmem("why", "src/cart.py:3").stdout.splitlines())) <= 50


@pytest.mark.parametrize("option", ["--filter=blob:none", "--depth=2"])
def test_a_partial_clone_answers_from_what_it_has(shop, round_totals, tmp_path, option):
    round_totals("Round totals", {"CHANGES.md": CHANGES})
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone(tmp_path / "clone", option)
    before = clone.git("count-objects", "-v")
    for target in ("src/cart.py", "why round totals"):
        assert clone.json("why", target)["events"][0]["commit"] == shop.head()
    assert clone.git("count-objects", "-v") == before


def test_in_a_large_commit_the_comment_at_a_line_beats_the_message(shop):
    files = {f"src/part{number}.py": f"size = {number}\n" for number in range(4)}
    files["src/pay.py"] = "# The bank hangs up after a minute.\ntimeout = 55\n"
    shop.commit("Start payments\n\nCustomers asked to pay online.", files)
    assert reason(shop, "src/pay.py:2")[0] == "The bank hangs up after a minute."
    assert reason(shop, "src/part1.py:1")[0] == "Customers asked to pay online."


@pytest.mark.parametrize("header", [[], ["Proc-Type: 4,ENCRYPTED", ""]])
@pytest.mark.parametrize(
    ("path", "prefix"),
    [("CHANGES.md", ""), ("docs/keys.md", ""), ("notes.txt", ""), ("a.py", "# "), ("a.c", "// ")],
)
def test_a_key_whose_body_alone_changed_is_not_quoted(shop, path, prefix, header):
    for seed in (1, 2):
        body = textwrap.wrap(base64.b64encode(random.Random(seed).randbytes(600)).decode(), 64)
        begin, end = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
        rows = [begin, *header, *body[:4], "", *body[4:8], "", *body[8:], end]
        commit = shop.commit("Rotate", {path: "".join(f"{prefix}{row}\n" for row in rows)})
    for target in (path, f"{path}:{len(header) + 8}", commit):
        said = shop.devmem("why", target, "--json").stdout
        assert not any(row[:20] in said for row in body)


@pytest.mark.parametrize(
    ("before", "quoted"), [("Banks refuse fractions. ", "Banks refuse fractions."), ("", None)]
)
def test_a_quotation_does_not_end_on_a_lead_in(shop, round_totals, before, quoted):
    round_totals(f"Round totals\n\n{before}Take this input:\n\n    cart_total([0.1, 0.2]);")
    assert reason(shop)[0] == quoted


def test_neither_a_memorys_file_nor_a_directive_is_a_reason(devmem, bare_repo):
    bare_repo.commit("Start", {"README.md": "# Shop\n"})
    bare_repo.write({"cart.py": "# -*- coding: utf-8 -*-\ndef total(x):\n    return x * 100\n"})
    devmem("remember", "Totals are in cents", "--anchor", "cart.py::total")
    bare_repo.git("add", "-A")
    bare_repo.commit("Add total", {})

    assert reason(bare_repo, "total") == reason(bare_repo, "cart.py") == (None, None)


def test_a_target_that_looks_like_an_option_is_explained(shop):
    assert "put -- before it" in shop.devmem("why", "--no-verify", status=2).stderr


def test_a_comment_is_quoted_without_its_closing_mark_whatever_ends_the_line(shop):
    shop.commit("Wait", {"a.c": "/* The bank hangs up after a minute. */\r\nint wait = 55;\r\n"})
    assert reason(shop, "a.c:2")[0] == "The bank hangs up after a minute."


@pytest.mark.parametrize(
    ("body", "is_quoted"),
    [("Remove an unused import of `flag`.", False), ("Banks want totals to be rounded.", True)],
)
def test_a_squashed_follow_up_is_quoted_only_if_it_is_on_the_subject(
    shop, round_totals, body, is_quoted
):
    round_totals(f"Round totals\n\n* Round totals\n\n* Answer the review\n\n{body}")
    assert reason(shop)[0] == (body if is_quoted else None)


def test_a_comment_that_ends_in_a_javadoc_link_is_not_taken_for_code(shop):
    said = "@deprecated Use {@link Parser#parseReader(Reader)}"
    shop.commit("Retire", {"A.java": f"/** {said} */\nclass A {{}}\n"})
    assert reason(shop, "A.java:2")[0] == said
