"""Calls on added lines that deserve a second look, confirmed by the parser."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from ast_grep_py import SgNode

from devmem.analysis.code.danger_rules import CALL_KINDS, RULES, DangerRule
from devmem.analysis.code.languages import family
from devmem.analysis.code.parsing import normalise, parse
from devmem.analysis.code.syntax import child, kinds, parts, text
from devmem.records.code import DangerousCall

_LONGEST_HEAD = 200
_MOST_FINDINGS = 200
_IMPLIED = re.compile(r"^(?:new\s+|\\|(?:std)?::|Kernel\.|window\.|globalThis\.)")
_REQUIRED = re.compile(r"""require\(["'](?:node:)?(\w+)["']\)""")


def dangerous_calls(path: str, source: str, lines: Collection[int]) -> list[DangerousCall]:
    """`lines` are the added ones, counted from 1."""
    language, added = family(path), set(lines)
    if not language or not added:
        return []
    added_text = "\n".join(line for at, line in enumerate(source.split("\n"), 1) if at in added)
    rules = [rule for rule in RULES[language] if re.search(rule.hint, added_text)]
    if not rules:
        return []
    source = normalise(path, source)
    root = parse(path, source)
    if root is None:
        return []
    found: set[DangerousCall] = set()
    for rule, places in _matches(path, source, root, rules, added):
        if line := next((line for line in places if line in added), 0):
            found.add(DangerousCall(line, rule.label, rule.why))
        if len(found) >= _MOST_FINDINGS:
            break
    return sorted(found, key=lambda call: (call.line, call.call))


def _matches(
    path: str, source: str, root: SgNode, rules: Sequence[DangerRule], added: set[int]
) -> Iterator[tuple[DangerRule, list[int]]]:
    """Each match, with the line of the call and that of the argument at fault."""
    call_kinds = CALL_KINDS[family(path)]
    aliases = _aliases(path, root)
    patterns = [(rule, re.compile(rule.pattern), rule.kinds.split()) for rule in rules]
    first_added, last_added = min(added), max(added)
    # Calls nested in arguments are read once for each level, so the total is bounded.
    allowance = 20 * len(source)
    for node in root.find_all(any=kinds(" ".join([call_kinds, *(rule.kinds for rule in rules)]))):
        span, kind = node.range(), node.kind()
        if span.end.line + 1 < first_added or span.start.line + 1 > last_added:
            continue
        start, line = span.start.index, span.start.line + 1
        listed = node.field("arguments") if kind in call_kinds.split() else None
        if listed:
            opening = listed.range().start
            written = source[max(start, opening.index - _LONGEST_HEAD) : opening.index]
            head, line = _callee(written, aliases), opening.line + 1
        else:
            head = source[start : min(span.end.index, start + _LONGEST_HEAD)]
        for rule, pattern, wanted in patterns:
            if not (
                kind in wanted and pattern.match(head)
                if wanted
                else listed and pattern.fullmatch(head)
            ):
                continue
            if rule.check is None:
                yield rule, [line]
            elif (allowance := allowance - (span.end.index - start)) < 0:
                return
            elif culprit := rule.check(_arguments(node, listed)):
                at = (node if culprit is True else culprit).range()
                is_text = rule.label == "interpolated SQL"
                yield (
                    rule,
                    [line, *range(at.start.line + 1, (at.end if is_text else at.start).line + 2)],
                )


def _arguments(node: SgNode, listed: SgNode | None) -> list[SgNode]:
    if listed:
        # A tagged template escapes its values itself.
        return [] if listed.kind() == "template_string" else parts(listed)
    return [value] if (value := node.field("right") or node.field("value")) else [node]


def _callee(written: str, aliases: Mapping[str, str]) -> str:
    callee = _REQUIRED.sub(r"\1", "".join(_IMPLIED.sub("", written).split()))
    first, dot, rest = callee.partition(".")
    return aliases.get(first, first) + dot + rest


def _aliases(path: str, root: SgNode) -> dict[str, str]:
    """What imported names stand for, so that `exec` from child_process is told from any other."""
    if family(path) == "python":
        return dict(_python_aliases(root))
    return dict(_javascript_aliases(root)) if family(path) == "javascript" else {}


def _python_aliases(root: SgNode) -> Iterator[tuple[str, str]]:
    for node in root.find_all(any=kinds("import_statement import_from_statement")):
        module = text(node, "module_name")
        for item in node.field_children("name"):
            name = text(item.field("name") or item)
            yield text(item, "alias") or name, f"{module}.{name}" if module else name


def _javascript_aliases(root: SgNode) -> Iterator[tuple[str, str]]:
    for node in root.find_all(any=kinds("import_statement variable_declarator")):
        if node.kind() == "import_statement":
            module = text(node, "source")[1:-1].removeprefix("node:")
            bindings = parts(child(node, "import_clause"))
        else:
            value = node.field("value")
            is_call = value and value.kind() == "call_expression" and value.child(0)
            required = is_call and is_call.kind() == "identifier" and is_call.text() == "require"
            found = _REQUIRED.fullmatch(text(value)) if required else None
            module, bindings = (found[1], parts(node)[:1]) if found else ("", [])
        for binding in bindings if module in ("child_process", "vm") else []:
            if binding.kind() in ("identifier", "namespace_import"):
                yield binding.text().split()[-1], module
            else:
                for item in parts(binding):
                    name = text(item.field("name") or item.field("key") or item)
                    yield text(item, "alias") or text(item, "value") or name, f"{module}.{name}"
