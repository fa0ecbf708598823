"""A warm search through the MCP server beside the same search on the command line.

uv run python benchmarks/mcp_search.py CLONE

Both search the clone's history and the 1,000 memories of memory.py, for ten results.
"""

import argparse
import asyncio
import os
import time
from statistics import median

from harness import Copy, scratch
from mcp import Client, StdioServerParameters
from memory import FEW, fill_ours, texts_of

ROUNDS, WARM_UP = 31, 3


async def compare(copy, queries):
    server = StdioServerParameters(command="devmem-mcp", env=dict(os.environ), cwd=copy.path)
    served, typed, start = [], [], time.perf_counter()
    async with Client(server) as client:
        print(f"start-up: {time.perf_counter() - start:.2f} s")
        for query in queries:
            start = time.perf_counter()
            result = await client.call_tool("search", {"query": query, "limit": 10})
            served.append(time.perf_counter() - start)
            assert "[devmem team/" in result.content[0].text, result.content
            typed.append(copy.timed("devmem", "search", "--limit", "10", "--", query))
    warm, cold = median(served[WARM_UP:]), median(typed[WARM_UP:])
    print(f"first search: {served[0] * 1e3:.0f} ms")
    print(f"warm: {warm * 1e3:.0f} ms; command line: {cold * 1e3:.0f} ms, {cold / warm:.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    source = parser.parse_args().clone
    with scratch() as folder:
        copy = Copy(source, folder / "copy")
        texts = texts_of(copy)[:FEW]
        fill_ours(copy, "devmem", texts)
        copy.run("devmem", "install", "--local")
        copy.run("devmem", "wait")
        queries = [" ".join(text.split()[1:6]) for text in texts[100 : 100 + WARM_UP + ROUNDS]]
        asyncio.run(compare(copy, queries))
