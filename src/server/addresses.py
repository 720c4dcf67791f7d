"""Which addresses are this machine's own."""

from ipaddress import ip_address


def is_loopback(host: str | None) -> bool:
    """No name is looked up: a stranger's name can be made to resolve to 127.0.0.1."""
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
