import pytest

from devmem.render.links import forge_of, links_in


def urls(remote, text):
    return [link.url for link in links_in([text], forge_of(remote))]


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://github.com/a/b.git", "https://github.com/a/b/issues/7"),
        ("git@github.com:a/b.git", "https://github.com/a/b/issues/7"),
        ("git@github.com-work:a/b", "https://github.com/a/b/issues/7"),
        ("ssh://git@ssh.github.com:443/a/b.git", "https://github.com/a/b/issues/7"),
        ("https://me:p@ss@github.com/a/b/?token=x", "https://github.com/a/b/issues/7"),
        ("git@gitlab.com:a/group/b.git", "https://gitlab.com/a/group/b/-/issues/7"),
        ("https://me@bitbucket.org/a/b.git", "https://bitbucket.org/a/b/issues/7"),
        ("ssh://git@code.example.org:2222/a/b.git", "https://code.example.org/a/b/issues/7"),
        ("http://code.example.org:3000/a/b.git", "http://code.example.org:3000/a/b/issues/7"),
    ],
)
def test_a_number_links_to_the_host_of_origin_without_credentials(remote, url):
    assert urls(remote, "Retry (#7)") == [url]


@pytest.mark.parametrize(
    "remote", ["/srv/a/b.git", "../a/b", "file:///srv/a/b", "C:/a/b", "C:\\a\\b", "box:a/b", ""]
)
def test_a_local_path_or_an_alias_has_no_host(remote):
    assert forge_of(remote) is None


@pytest.mark.parametrize(
    ("host", "text", "page"),
    [
        ("github.com", "Merge pull request #7 from a/c", "a/b/pull/7"),
        ("github.com", "Gone. :pr:`7`", "a/b/pull/7"),
        ("github.com", "Gone. :issue:`7`, #7", "a/b/issues/7"),
        ("github.com", "As in c/d#7", "c/d/issues/7"),
        ("gitlab.com", "See merge request a/b!7", "a/b/-/merge_requests/7"),
        ("bitbucket.org", "Merged in c (pull request #7)", "a/b/pull-requests/7"),
        ("codeberg.org", "Merge pull request #7", "a/b/pulls/7"),
    ],
)
def test_each_host_has_its_own_way_to_name_a_request(host, text, page):
    assert urls(f"git@{host}:a/b.git", text) == [f"https://{host}/{page}"]


def test_colours_entities_and_anchors_are_not_issues():
    text = "#000 &#39; #12ab34 !7 https://example.org/docs/page#7"
    assert urls("git@github.com:a/b.git", text) == []
