import base64
import random

import pytest
from kingfisher_sdk import Scanner

from devmem.redact.derive import derive_gates
from devmem.redact.patterns import Choice, Repeat, parse
from devmem.redact.prefilter import may_match
from devmem.redact.rule_cache import finds_credentials, load_gates, load_rules, rules_dir


def made_up(nodes, chance):
    text = b""
    for node in nodes:
        if isinstance(node, bytes):
            text += bytes([chance.choice([byte for byte in node if 32 <= byte < 127] or node)])
        elif isinstance(node, Choice):
            text += made_up(chance.choice(node.options), chance)
        elif isinstance(node, Repeat):
            count = min(node.most, node.least + chance.choice([0, 1, 3, 12, 30, 450]))
            count = count if len(node.body) == 1 else min(count, node.least + 3)
            text += b"".join(made_up(node.body, chance) for _ in range(count))
    return text


def test_whatever_the_scanner_finds_passes_the_gates_of_its_rule():
    rules, chance = load_rules(rules_dir()), random.Random(0)
    scanner, exercised, missed = Scanner(rules), set(), set()
    all_gates = load_gates(rules_dir())
    ids = [m["id"] for m in rules.metadata() if finds_credentials(m["id"], m["visible"])]
    for rule_id in ids:
        pattern = rules.detail(rule_id)["detection_regex"]
        gates, nodes = derive_gates(pattern), parse(pattern)
        partners = [p["rule_id"] for p in rules.detail(rule_id)["depends_on_rule"]]
        for attempt in range(8):
            token = made_up(nodes, chance)
            for partner in partners if attempt % 2 else ():
                token += b"\n" + made_up(parse(rules.detail(partner)["detection_regex"]), chance)
            for data in (token, "é ".encode() + token + b"\n", b"x " + base64.b64encode(token)):
                if any(finding.rule_id == rule_id for finding in scanner.scan(data)):
                    passes = may_match(gates, data) and may_match(all_gates, data)
                    (exercised if passes else missed).add(rule_id)
    assert missed == set()
    assert len(exercised) > 0.85 * len(ids)


@pytest.mark.parametrize(
    ("pattern", "passes", "stops"),
    [
        (r"\bab_[0-9]{4}\z", b"x ab_1234", b"xab_1234"),
        (r"ab_(?i)[a-f]{4}", b"ab_ABCD", b"AB_abcd"),
        (r"[0-9]{3}-[a-z]+\.vendor", b"123-" + b"a" * 900 + b".vendor", b"123_a.vendor"),
        (r"one[[:digit:]]|two\s*=", b"two =", b"one two three"),
    ],
)
def test_gates_follow_the_pattern_on_both_sides_of_the_literal(pattern, passes, stops):
    assert may_match(derive_gates(pattern), passes)
    assert not may_match(derive_gates(pattern), stops)


def test_a_pattern_that_cannot_be_read_lets_everything_through_to_the_scanner():
    assert may_match(derive_gates(r"[a-z&&[^x]]\p{Greek}"), b"anything")
