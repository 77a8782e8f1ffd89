"""The guard's rules, as pure functions: nothing here opens a connection or looks up a name."""

from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest

from network.outbound import addresses
from network.outbound.addresses import BadAddress, Target, is_public

pytestmark = pytest.mark.one_database

NOT_PUBLIC_V4 = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.3.4 172.16.0.1 192.0.0.9 192.168.1.1 198.18.0.1"
NOT_PUBLIC_V6 = ":: ::1 ::7f00:1 64:ff9b:1::1 2001::1 2001:db8::1 3fff::1 fc00::1 fe80::1%lo fec0::1 ff02::1 ff0e::1"


def forms_of(text):
    """As it is, IPv4-mapped, behind NAT64, and in 6to4."""
    plain = IPv4Address(text)
    six_to_four = IPv6Address(0x2002 << 112 | int(plain) << 80 | 1)
    return [plain, IPv6Address(f"::ffff:{text}"), IPv6Address(f"64:ff9b::{text}"), six_to_four]


@pytest.mark.parametrize("address", [*NOT_PUBLIC_V4.split(), "224.0.0.1", "255.255.255.255"])
def test_a_private_address_is_private_in_every_form(address):
    assert [form for form in forms_of(address) if is_public(form)] == []


def test_ipv6s_own_special_ranges_are_not_public():
    assert [address for address in NOT_PUBLIC_V6.split() if is_public(ip_address(address))] == []


def test_public_addresses_are_public():
    assert all(map(is_public, [*forms_of("100.128.0.1"), *forms_of("172.32.0.1"), ip_address("2a00:1::1")]))


@pytest.mark.parametrize("found", [["100.128.0.1", "10.0.0.1"], ["::1", "2a00:1::1"]])
def test_one_private_address_among_a_names_is_enough(monkeypatch, found):
    monkeypatch.setattr(addresses, "_look_up", lambda host: found)
    target = Target("https", "hooks.example", 443, "/")
    with pytest.raises(BadAddress, match="private network"):
        addresses.resolve(target, allow_private=False)
    assert addresses.resolve(target, allow_private=True) == found


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("http://hooks.example/", "start with https://"),
        ("ftp://hooks.example/", "start with https://"),
        ("hooks.example", "start with https://"),
        ("https://me:word@hooks.example/", "user name"),
        ("https://hooks.example/a\r\nb", "no spaces"),
        ("https://höoks.example/", "ASCII"),
        ("https:///path", "not valid"),
        ("https://[::1/", "not valid"),
        ("https://hooks..example/", "not valid"),
        ("https://hooks.example\\other/", "not valid"),
        ("https://hooks.example:0/", "not valid"),
        ("https://hooks.example:65536/", "not valid"),
        pytest.param("https://hooks.example/" + "a" * 2000, "2,000 characters", id="too long"),
    ],
)
def test_malformed_addresses_are_explained(url, problem):
    with pytest.raises(BadAddress, match=problem):
        addresses.parse(url, allow_private=False)


@pytest.mark.parametrize(
    ("url", "authority", "path"),
    [("HTTPS://Hooks.Example:443", "hooks.example", "/"), ("https://[2a00:1::1]:8/a?b#c", "[2a00:1::1]:8", "/a?b")],
)
def test_an_address_is_split_for_the_request(url, authority, path):
    target = addresses.parse(url, allow_private=False)
    assert (target.authority, target.path) == (authority, path)
