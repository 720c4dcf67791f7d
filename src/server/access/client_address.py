"""The address by which anonymous guests are counted."""

import logging
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network

from starlette.requests import HTTPConnection

logger = logging.getLogger(__name__)


def address_of(request: HTTPConnection) -> str:
    """Uvicorn has already put the guest's address in place of a proxy's, if FORWARDED_ALLOW_IPS names that proxy."""
    host = request.client.host if request.client else ""
    if (forwarded := request.headers.get("x-forwarded-for")) and host not in forwarded:
        _warn_of_proxy(host)
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        # One home or phone is given a whole /64.
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return host


@lru_cache(maxsize=100)
def _warn_of_proxy(host: str) -> None:
    logger.warning(
        "Guests who come through %s share one limit. If it is your proxy, add it to FORWARDED_ALLOW_IPS.", host
    )
