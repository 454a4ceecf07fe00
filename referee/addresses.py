"""Network addresses and web origins, in the one form in which they are compared."""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from urllib.parse import urlsplit

_MAPPED = IPv6Network("::ffff:0:0/96")  # how IPv4 peers appear on an IPv6 socket
_USUAL_PORTS = {"http": 80, "https": 443}


def ip_of(text: str) -> IPv4Address | IPv6Address | None:
    """Without the brackets, port or zone that a proxy may have added."""
    host = text.strip()
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def network_of(text: str) -> IPv4Network | IPv6Network:
    """Raises `ValueError`."""
    network = ipaddress.ip_network(text.strip().replace("[", "").replace("]", ""), strict=False)
    if isinstance(network, IPv6Network) and network.subnet_of(_MAPPED):
        return IPv4Network((network.network_address.ipv4_mapped, network.prefixlen - _MAPPED.prefixlen))
    return network


def subscriber_of(host: str) -> str:
    """What the limits count by. One IPv6 subscriber has a whole /64."""
    address = ip_of(host)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or host)


def is_loopback(host: str) -> bool:
    address = ip_of(host)
    return address.is_loopback if address else host.lower().rstrip(".").rpartition(".")[2] == "localhost"


def origin_of(text: str) -> str | None:
    """In lower case and ASCII, without a usual port or a trailing dot. None if it is no origin."""
    with suppress(ValueError):
        parts = urlsplit(text.strip())
        host = (parts.hostname or "").removesuffix(".")
        if not (parts.scheme and host) or parts.path.strip("/") or parts.query or "@" in parts.netloc:
            return None
        if address := ip_of(host):
            host = f"[{address}]" if address.version == 6 else str(address)
        elif not host.isascii():
            import idna

            host = idna.encode(host, uts46=True).decode()
        port = "" if parts.port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
        return f"{parts.scheme}://{host}{port}"
    return None


class Proxies:
    """The proxies whose `X-Forwarded-For` is believed."""

    def __init__(self, networks: Iterable[str]) -> None:
        self._networks = [network_of(each) for each in networks]

    def __contains__(self, host: str) -> bool:
        address = ip_of(host) if self._networks else None
        return address is not None and any(address in network for network in self._networks)

    def client_of(self, peer: str, forwarded_for: Iterable[str]) -> str:
        """Each proxy adds the address that it saw, so the client is the last one that is no proxy."""
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",") if hop.strip()]
        while hops and peer in self:
            peer = hops.pop()
        return peer
