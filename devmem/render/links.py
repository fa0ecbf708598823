"""Turns issue and pull-request numbers into addresses at the project's host."""

import re
from collections.abc import Iterable

from msgspec import Struct

_URL = re.compile(
    r"(?P<scheme>https?|(?:git\+)?ssh|git)://(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+)?/(?P<path>.+)"
)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>.+)")
_PROJECT = re.compile(r"[\w.~-]+(?:/[\w.~-]+)+", re.ASCII)
# With the names under which they take ssh, and the aliases that people give to a second account.
_PUBLIC_HOST = re.compile(r"(?:(?:alt)?ssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:-\w+)?")
_UNSUPPORTED = ("azure.com", "visualstudio.com", "amazonaws.com", "googlesource.com", "kernel.org")
_REFERENCE = re.compile(
    r":(?P<role>issue|pr|pull):`#?(?P<cited>\d{1,7})`"
    r"|(?P<pull>(?:pull request|\bPR) )?(?<![\w&/#!.-])(?P<project>[\w.-]+(?:/[\w.-]+)+)?"
    r"(?P<sign>[#!]|GH-)(?P<number>[1-9]\d{0,6})\b",
    re.IGNORECASE | re.ASCII,
)


class Link(Struct, frozen=True):
    text: str
    url: str


class Forge(Struct, frozen=True):
    site: str
    project: str

    def url(self, project: str, number: str, *, is_pull: bool) -> str:
        if "gitlab" in self.site:
            page = "-/merge_requests" if is_pull else "-/issues"
        elif not is_pull:
            page = "issues"  # GitHub and Gitea pass on to the pull request of that number
        elif "bitbucket" in self.site:
            page = "pull-requests"
        else:
            page = "pull" if "github" in self.site else "pulls"
        return f"{self.site}/{project or self.project}/{page}/{number}"


def forge_of(remote: str) -> Forge | None:
    """None for a local path or an ssh alias. Credentials are left behind."""
    found = _URL.fullmatch(remote) or _SCP.fullmatch(remote)
    if not found:
        return None
    host, scheme = found["host"].lower(), found.groupdict().get("scheme") or "ssh"
    project = re.split("[?#]", found["path"])[0].strip("/").removesuffix(".git")
    if not _PROJECT.fullmatch(project) or host.endswith(_UNSUPPORTED):
        return None
    if public := _PUBLIC_HOST.fullmatch(host):
        return Forge(f"https://{public[1]}", project)
    if scheme.startswith("http"):
        return Forge(f"{scheme}://{host}{found['port'] or ''}", project)
    return Forge(f"https://{host}", project) if "." in host else None


def has_references(text: str) -> bool:
    return _REFERENCE.search(text) is not None


def links_in(texts: Iterable[str], forge: Forge) -> tuple[Link, ...]:
    links: dict[str, str] = {}
    for found in (each for text in texts for each in _REFERENCE.finditer(text)):
        number, project = found["cited"] or found["number"], found["project"] or ""
        is_request = found["sign"] == "!"
        if is_request and "gitlab" not in forge.site:
            continue
        is_pull = is_request or bool(found["pull"]) or found["role"] in ("pr", "pull")
        text = f"{project * (project != forge.project)}{'!' if is_request else '#'}{number}"
        links.setdefault(text, forge.url(project, number, is_pull=is_pull))
    return tuple(Link(text, url) for text, url in links.items())
