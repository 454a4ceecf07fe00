import pytest

from referee.addresses import Proxies, origin_of, subscriber_of


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("HTTP://Example.ORG.:80/", "http://example.org"),
        ("https://example.org:443", "https://example.org"),
        ("https://example.org:80", "https://example.org:80"),
        ("http://[2001:DB8:0::1]:8400", "http://[2001:db8::1]:8400"),
        ("http://[::ffff:127.0.0.1]", "http://127.0.0.1"),
        ("https://Bücher.example", "https://xn--bcher-kva.example"),
        *(
            (text, None)
            for text in ("null", "example.org", "http://[", "http://a:x", "http://a/b", "http://a@b")
        ),
    ],
)
def test_an_origin_has_one_form(text, origin):
    assert origin_of(text) == origin


def test_a_subscriber_is_one_address():
    hosts = ("2001:db8::1", "[2001:DB8::2:9]:443", "::ffff:192.0.2.1", "192.0.2.1:5000")
    assert list(map(subscriber_of, hosts)) == ["2001:db8::/64"] * 2 + ["192.0.2.1"] * 2


@pytest.mark.parametrize("trusted", ["127.0.0.1", "::ffff:127.0.0.1", "::ffff:127.0.0.0/104"])
@pytest.mark.parametrize("peer", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_proxy_is_known_in_either_family(trusted, peer):
    proxies = Proxies([trusted])
    assert proxies.client_of(peer, ["198.51.100.7, 192.0.2.1", "::ffff:7f00:1"]) == "192.0.2.1"
    assert proxies.client_of("192.0.2.9", ["192.0.2.1"]) == "192.0.2.9"
