"""The pages found so far, beside those known from the last time."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from devmem.base.digests import sha256_of
from devmem.base.errors import DevmemError
from devmem.base.phrases import listed
from devmem.base.text import counted, one_line
from devmem.docs.readers.formats import UnreadableDocumentError
from devmem.docs.web import limits
from devmem.docs.web.pages import KnownPage, Site, WebPage
from devmem.docs.web.replies import Failure, Reply
from devmem.docs.web.urls import page_key
from devmem.records.docs import Document, Validators


class Contents(Struct, frozen=True):
    """What one fetched file holds."""

    documents: dict[str, Document] = {}
    """By the URL to cite."""
    links: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()


class Collection:
    def __init__(
        self, known: Mapping[str, KnownPage], max_pages: int, progress: Callable[[int, int], None]
    ) -> None:
        self.max_pages = max_pages
        self.pages: dict[str, WebPage] = {}
        self.variants: set[str] = set()
        """The folders of the languages and versions that were left out."""
        self._known = known
        self._progress = progress
        self._by_source: dict[str, list[str]] = defaultdict(list)
        for url, page in known.items():
            self._by_source[page_key(page.source or url)].append(url)
        self._digests: set[str] = set()
        self._problems: list[str] = []
        self._gone: list[str] = []
        self._is_whole = True
        self._has_read = False
        self._characters = 0

    @property
    def room(self) -> int:
        return self.max_pages - len(self.pages) if self._characters < limits.SITE_TEXT else 0

    def known_from(self, source: str) -> list[str]:
        return self._by_source.get(page_key(source), [])

    def is_html(self, reply: Reply) -> bool:
        if reply.is_unchanged:
            return self._known[self.known_from(reply.url)[0]].is_html
        return reply.is_html

    def validators_for(self, source: str) -> Validators:
        """Empty unless all its pages agree: some may be left from an update cut short."""
        found = {self._known[url].validators for url in self.known_from(source)}
        return found.pop() if len(found) == 1 else Validators()

    async def take(
        self, reply: Reply | Failure, read: Callable[[Reply], Contents]
    ) -> tuple[str, ...]:
        """Adds the pages of a reply, or keeps those that it had before. Returns its links."""
        if isinstance(reply, Failure):
            return self.fail(reply)
        if reply.is_unchanged:
            self._has_read = True
            return self._keep(self.known_from(reply.url))
        try:
            # In a thread, or a slow file would use up the time of the requests that are under way.
            contents = await asyncio.to_thread(read, reply)
        except UnreadableDocumentError as error:
            return self.fail(Failure(reply.url, str(error), "unreadable"))
        self._add_all(reply, contents)
        return contents.links

    def fail(self, failure: Failure) -> tuple[str, ...]:
        self._problems.append(str(failure))
        urls = self.known_from(failure.url) or list(self._known.keys() & {failure.url})
        if failure.kind == "gone":
            self._gone += urls
        if failure.kind in ("gone", "disallowed"):
            return ()
        if failure.kind == "temporary" and not urls:
            self._is_whole = False  # nobody knows what it would have led to
        return self._keep(urls)

    def fail_guess(self, failure: Failure) -> None:
        """For a file that a site need not have."""
        if not failure.is_absence or (failure.kind == "refused" and self.known_from(failure.url)):
            self.fail(failure)

    def cut_short(self, reason: str) -> None:
        self._problems.append(reason)
        self._is_whole = False

    def stop_at_limit(self) -> None:
        if self._characters < limits.SITE_TEXT:
            self.cut_short(f"stopped at {counted(self.max_pages, 'page')}; --max-pages allows more")
        else:
            self.cut_short(f"stopped, as its text is {limits.larger_than(limits.SITE_TEXT)}")

    def report(self, waiting: int) -> None:
        self._progress(len(self.pages), min(self.max_pages, len(self.pages) + waiting))

    def site(self, url: str, *, is_private: bool) -> Site:
        if self._is_whole and len(self.pages) == 1 and len(self._known) >= limits.SHORT_PAGES:
            self.cut_short(f"{url}: only one page is left, as if it were closed or wanted a login")
        problems = [one_line(problem, 400) for problem in dict.fromkeys(self._problems)]
        if not self._has_read:
            cause = problems[0].removeprefix(f"{url}: ") if problems else "no page there has text"
            raise DevmemError(cause)
        if (unlisted := len(problems) - limits.PROBLEMS) > 1:
            # The last one says why it stopped, if it did.
            problems[limits.PROBLEMS - 1 : -1] = [f"and {unlisted} more problems"]
        if self.variants:
            others = listed(sorted(self.variants), 3)
            problems.insert(0, f"left out as another language or version, until added: {others}")
        pages = [
            replace(page, known=replace(page.known, is_private=is_private))
            for page in self.pages.values()
        ]
        self.report(0)
        gone = tuple(url for url in self._gone if url not in self.pages)
        return Site(pages, problems, self._is_whole, gone)

    def _add_all(self, reply: Reply, contents: Contents) -> None:
        # A file that was taken only in part has to be fetched again, changed or not.
        fits = len(contents.documents) <= self.room
        validators = reply.validators if fits else Validators()
        known = KnownPage(validators, reply.url, contents.links, is_html=reply.is_html)
        for url, document in contents.documents.items():
            if text := document.markdown.strip():
                self._has_read = True
                page = replace(known, digest=sha256_of(text), characters=len(text))
                self._add(WebPage(url, document, page))
        if not fits:  # even if copies have left room: its reader has gone no further
            self.stop_at_limit()
        for failure in contents.failures:
            self.fail(failure)

    def _keep(self, urls: list[str]) -> tuple[str, ...]:
        for url in urls:
            self._add(WebPage(url, None, self._known[url]))
        return self._known[urls[0]].links if urls else ()

    def _add(self, page: WebPage) -> None:
        if page.url in self.pages or page.known.digest in self._digests:
            return
        if self.room <= 0:
            self.stop_at_limit()
            return
        self.pages[page.url] = page
        self._characters += page.known.characters
        self._digests.add(page.known.digest or page.url)
