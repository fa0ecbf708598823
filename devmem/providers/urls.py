"""Reading the URLs of model servers."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

_OLLAMA_PORT = 11434


def is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return well_formed and url.isprintable() and " " not in url


def origin(url: str) -> str:
    """Scheme, host and port: the part of a URL that holds no credentials."""
    if not is_http_url(url):
        return "an invalid URL"
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    address = _address(host)
    if address is None:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def ollama_url(text: str) -> str:
    """The URL that Ollama's own client reads in `0.0.0.0`, `:8080`, `box` or `https://box/ai`."""
    if isinstance(_address(text), IPv6Address):
        text = f"[{text}]"
    has_scheme = "://" in text
    try:
        parts = urlsplit(text if has_scheme else f"http://{text}")
        port = parts.port or (None if has_scheme else _OLLAMA_PORT)
    except ValueError:
        return text
    # The variable also tells the server where to listen, so it often says "everywhere".
    host = parts.hostname or "0.0.0.0"
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    user, at, _ = parts.netloc.rpartition("@")
    netloc = user + at + (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    return f"{parts.scheme}://{netloc}{parts.path.removesuffix('/v1').removesuffix('/api')}"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
