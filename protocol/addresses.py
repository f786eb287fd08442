"""Where a password may go without TLS."""

import ipaddress

# Not `is_private` of ipaddress, which also counts tunnels across the internet, such as 6to4 and Teredo.
_PRIVATE_NETWORKS = [
    ipaddress.ip_network(each)
    for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "fc00::/7", "fe80::/10")
]


def is_private_address(text: str) -> bool:
    """Whether it is an IP address on loopback or in a private network."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or any(address in network for network in _PRIVATE_NETWORKS)
