"""Every bound on what a site can make us do."""

MB = 1024 * 1024

CONNECTIONS = 4
REDIRECTS = 10
CONNECT_SECONDS = 10.0

# A request as a whole, from the name lookup to the last byte. Sizes are after decompression.
PAGE_SECONDS = 30.0
PAGE_BYTES = 20 * MB
# llms files, sitemaps, repository archives, and a document named by its address.
BULK_SECONDS = 120.0
BULK_BYTES = 100 * MB
UNPACKED_BYTES = 200 * MB
SITE_TEXT = 200 * MB  # of all its pages together, which are held until the last has come
ROBOTS_BYTES = 512 * 1024  # what follows is ignored, as RFC 9309 allows

RETRIES = 2
RETRY_SECONDS = 1.0  # where the server names no time
LONGEST_RETRY_SECONDS = 30.0
TOTAL_RETRY_SECONDS = 120.0
LONGEST_CRAWL_DELAY_SECONDS = 10.0
FAILURES_IN_A_ROW = 12

# Addresses that give no page (copies, errors, empty pages) have to end too.
REQUESTS_PER_PAGE = 3
SPARE_REQUESTS = 50
LINKS_PER_PAGE = 5000
URL_LENGTH = 2000
SITEMAPS = 25
SITEMAP_BYTES = 50 * MB
SITEMAP_URLS = 50_000
DOCS_HOSTS = 3
PROBLEMS = 50

# An llms file with less than both of these is a signpost, and not the documentation.
SHORT_PAGES = 10
SHORT_CHARACTERS = 20_000


def larger_than(limit: int) -> str:
    return f"larger than {limit / MB:g} MB"
