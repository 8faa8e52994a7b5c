# /// script
# requires-python = ">=3.11"
# dependencies = ["neo4j-agent-memory[sentence-transformers]==0.8.0"]
# ///
"""The peer, as a library in an environment of its own. It answers each JSON line on stdin with its own time for it."""

import asyncio
import json
import os
import sys
import time
from typing import Any

import neo4j
from neo4j_agent_memory import MemoryClient, MemorySettings
from neo4j_agent_memory.config.settings import ExtractionConfig, ExtractorType, Neo4jConfig
from neo4j_agent_memory.llm.adapters.sentence_transformers import SentenceTransformersProvider

# What start_trace and complete_trace store, many at a time: only the stock is loaded this way.
_LOAD = """UNWIND $rows AS row CREATE (:ReasoningTrace {
  id: randomUUID(), session_id: 'benchmark', task: row.text, task_embedding: row.vector,
  outcome: row.outcome, success: row.outcome <> 'FAILED', started_at: datetime(), completed_at: datetime()
})"""


async def main() -> None:
    uri, password = os.environ["PEER_NEO4J_URI"], os.environ["PEER_NEO4J_PASSWORD"]
    settings = MemorySettings(
        backend="bolt",
        llm=None,
        neo4j=Neo4jConfig(uri=uri, password=password),
        embedding=SentenceTransformersProvider("sentence-transformers/all-MiniLM-L6-v2"),
        extraction=ExtractionConfig(extractor_type=ExtractorType.NONE, enable_llm_fallback=False),
    )
    async with (
        MemoryClient(settings) as memory,
        neo4j.AsyncGraphDatabase.driver(uri, auth=("neo4j", password)) as driver,
    ):

        async def load(rows: list[dict[str, Any]]) -> None:
            await driver.execute_query(_LOAD, rows=rows)

        async def write(text: str, outcome: str) -> None:
            trace = await memory.reasoning.start_trace("benchmark", text)
            await memory.reasoning.complete_trace(trace.id, outcome=outcome, success=outcome != "FAILED")

        async def search(text: str) -> None:
            found = await memory.reasoning.get_similar_traces(text, limit=10, success_only=False, threshold=0.0)
            assert len(found) == 10

        for line in sys.stdin:
            request = json.loads(line)
            work = {"load": load, "write": write, "search": search}[request.pop("do")]
            began = time.perf_counter()
            await work(**request)
            print((time.perf_counter() - began) * 1000, flush=True)


asyncio.run(main())
