import gzip
import socket
import time
import traceback
import tracemalloc
from email.utils import formatdate

import pytest

from devmem.providers.exchange import Usage
from tests.support.model_server import HTTP_PROVIDERS, Reply

each_provider = pytest.mark.parametrize("provider", HTTP_PROVIDERS)
each_route = pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "ollama"])
STATUSES = {
    "setup": (401, 402, 403, 404),
    "transient": (408, 409, 429, 500, 503, 529),
    "too_large": (413,),
    "bad_answer": (400,),
}


@each_provider
def test_each_status_has_its_kind_and_is_not_retried_or_quoted(fail, server, provider):
    for kind, statuses in STATUSES.items():
        for status in statuses:
            server.respond = lambda _, status=status: Reply("PRIVATE words", status)
            error = fail(provider, model="m1")
            assert error.kind == kind
            assert str(error).startswith(f"{provider} (m1, HTTP {status}): ")
            logged = "".join(traceback.format_exception(error))
            assert "PRIVATE" not in logged and "stored-key" not in logged


@each_provider
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("bad_key", "setup"),
        ("no_credit", "setup"),
        ("too_large", "too_large"),
        ("unsupported", "unsupported"),
    ],
)
def test_the_services_own_words_decide_the_kind(fail, server, provider, name, kind):
    server.respond = lambda _: Reply(error=name)
    assert fail(provider).kind == kind


def test_a_refused_key_says_what_to_run(fail, server):
    server.respond = lambda _: Reply(status=401)
    assert str(fail("openai")) == (
        "openai (gpt-6-luna, HTTP 401): the API key was not accepted. "
        "Run `devmem config set api_key KEY`, or correct OPENAI_API_KEY, which wins if set."
    )


@pytest.mark.parametrize(
    ("status", "error", "kind"),
    [
        (200, {"code": 402, "message": "Add more"}, "setup"),
        (200, {"code": 502, "message": "Provider returned error"}, "transient"),
        (404, {"message": "No endpoints can handle the requested parameters"}, "unsupported"),
        (400, {"message": "x/y is not a valid model ID"}, "setup"),
        (400, {"type": "exceed_context_size_error"}, "too_large"),
        (400, {"code": "json_validate_failed", "failed_generation": "context size"}, "bad_answer"),
    ],
)
def test_errors_of_compatible_services(fail, server, status, error, kind):
    server.respond = lambda _: Reply(status=status, body={"error": error})
    assert fail("openrouter").kind == kind


@each_provider
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply('{"title": {"a": 1}, "PRIVATE', cut_off=True), "cut_off"),
        (Reply('{"title": {"a": 1}, "PRIVATE'), "bad_answer"),
        (Reply("PRIVATE prose"), "bad_answer"),
        (Reply(""), "bad_answer"),
        (Reply('{"title": "PRIVATE"}', refusal=True), "bad_answer"),
    ],
)
def test_an_unusable_answer_still_reports_its_cost(fail, server, provider, reply, kind):
    server.respond = lambda _: reply
    error = fail(provider)
    assert error.kind == kind
    assert error.usage == Usage(len(server.requests[0].prompt) // 4, len(reply.text) // 4)
    assert "PRIVATE" not in str(error)


def test_an_open_object_without_a_finish_reason_is_cut_off(fail, server):
    server.respond = lambda _: Reply(body={"choices": [{"message": {"content": '{"title": "a'}}]})
    assert fail("custom").kind == "cut_off"


@each_route
@pytest.mark.parametrize(
    "body",
    [b"<html>PRIVATE</html>", b"", b"[]", {}, dict.fromkeys(("choices", "candidates"), "PRIVATE")],
)
def test_a_reply_in_another_format_is_a_bad_answer(fail, server, provider, body):
    server.respond = lambda _: Reply(body=body)
    error = fail(provider)
    assert error.kind == "bad_answer"
    assert "PRIVATE" not in "".join(traceback.format_exception(error))


@each_route
@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("soon", None), ("inf", None)])
def test_retry_after_is_passed_on(fail, server, provider, header, seconds):
    server.respond = lambda _: Reply(status=429, headers={"Retry-After": header})
    assert fail(provider).retry_after == seconds


def test_retry_after_may_be_a_date(fail, server):
    server.respond = lambda _: Reply(
        status=503, headers={"Retry-After": formatdate(time.time() + 60, usegmt=True)}
    )
    assert 50 < fail("custom").retry_after <= 60


def test_a_gemini_quota_is_a_wait_not_a_lack_of_credit(fail, server):
    error = {"message": "You exceeded your current quota", "details": [{"retryDelay": "34s"}]}
    server.respond = lambda _: Reply(status=429, body={"error": error})
    failed = fail("gemini")
    assert (failed.kind, failed.retry_after) == ("transient", 34)


@each_route
def test_a_dropped_connection_is_transient(fail, server, provider):
    server.respond = lambda _: Reply(hang_up=True)
    assert fail(provider).kind == "transient"


@each_route
def test_a_refused_connection_names_the_host_but_no_credentials(fail, provider):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{not_listening.getsockname()[1]}"
        error = fail(provider, url=f"http://me:hunter2@{host}/v1", requests=0)
    assert error.kind == "transient"
    assert f"http://{host} " in str(error) and "hunter2" not in str(error)


@each_route
@pytest.mark.parametrize("reply", [Reply("{}", delay=60), Reply("{}", drip=0.1)])
def test_the_timeout_bounds_the_whole_call(call, fail, server, provider, reply):
    call(provider)  # loads the SDK
    server.respond = lambda _: reply
    started = time.monotonic()
    error = fail(provider, timeout=0.5)
    assert time.monotonic() - started < 3
    assert error.kind == "transient" and "within 0.5 s" in str(error)


@each_route
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_huge_reply_is_refused_without_being_held(call, fail, server, provider, encoding):
    call(provider)  # loads the SDK
    body = b" " * 30_000_000
    body = gzip.compress(body, 1) if encoding == "gzip" else body
    server.respond = lambda _: Reply(body=body, headers={"Content-Encoding": encoding})
    tracemalloc.start()
    try:
        error = fail(provider)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert error.kind == "bad_answer" and "larger than 2 MB" in str(error)
    assert peak < 10_000_000
