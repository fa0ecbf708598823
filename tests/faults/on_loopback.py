"""Runs devmem with every host name leading to the test's server: `on_loopback.py PORT WORD...`."""

import sys
from ipaddress import ip_address

import httpx2

from devmem.cli.main import main
from devmem.docs.web import connections


class Transport(httpx2.AsyncHTTPTransport):
    async def handle_async_request(self, request):
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=int(sys.argv[1]))
        return await super().handle_async_request(request)


async def resolve(host):
    return [ip_address("127.0.0.1")]


if __name__ == "__main__":
    connections.resolve, connections.is_public = resolve, lambda address: True
    connections.open_transport = lambda proxy: Transport(verify=False)
    sys.exit(main(sys.argv[2:]))
