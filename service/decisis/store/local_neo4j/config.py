"""The neo4j.conf of a local Neo4j."""

from pathlib import Path

from decisis.model.settings import Settings
from decisis.store.local_neo4j.files import write_private
from decisis.store.local_neo4j.ports import LOOPBACK, Ports

# Without these, Neo4j announces itself on the local network and sends usage reports.
PRIVACY_SETTINGS = {
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.http.x_forward.enabled": "false",
}

# Without this, Neo4j Browser loads scripts from third parties.
BROWSER_POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    f"connect-src 'self' ws: http://{LOOPBACK}:*"
)

# Planning a statement takes far longer than running it. By default, Neo4j plans again for each rough size of a list or
# a text, and once a count has grown fourfold, or after some hours by as little as a tenth. With these, it does so only
# when a count has grown or shrunk tenfold, which still replaces a plan that was made for a much smaller store.
PLANNER_SETTINGS = {
    "internal.cypher.use_parameter_size": "false",
    "dbms.cypher.statistics_divergence_threshold": "0.9",
    "internal.cypher.replan_algorithm": "none",
    # Otherwise a statement is compiled again at its tenth run, for a code generator that Community does not have.
    "internal.cypher.expression_engine": "INTERPRETED",
}

STORE_SETTINGS = {
    # After a crash, Neo4j replays everything since the last checkpoint.
    "db.checkpoint.interval.time": "30s",
    # Older logs serve only clusters and online backups, and Community has neither.
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "16m",
    "db.tx_log.preallocate": "false",
    "db.store.files.preallocate": "false",
    # A search visits every segment of the vector index. Neo4j lets 50 of a size pile up, where Lucene's default is 10.
    "internal.dbms.index.vector.standard_merge_factor": "10",
}


def write_config(folder: Path, ports: Ports, settings: Settings) -> None:
    values = {
        **PRIVACY_SETTINGS,
        **PLANNER_SETTINGS,
        **STORE_SETTINGS,
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.listen_address": f"{LOOPBACK}:{ports.bolt}",
        "server.bolt.advertised_address": f"{LOOPBACK}:{ports.bolt}",
        "server.http.listen_address": f"{LOOPBACK}:{ports.http}",
        "server.http.advertised_address": f"{LOOPBACK}:{ports.http}",
        # Without a size, Neo4j may use half of the memory that its heap leaves, and takes it only as the store grows.
        "server.memory.pagecache.size": settings.neo4j_page_cache,
        # All transactions share 70% of the heap. One that would take nearly all of that is refused by itself.
        "db.memory.transaction.max": f"{_mebibytes(settings.neo4j_heap) * 6 // 10}m",
        "dbms.security.http_static_content_security_policy_header": BROWSER_POLICY,
        # There is no lockout. The password cannot be guessed, and a Browser tab that remembers the password of
        # another home on these ports would lock the service out.
        "dbms.security.auth_max_failed_attempts": "0",
        # By default a stop idles for ten seconds after the last connection has closed.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "100ms",
    }
    lines = [f"{name}={value}\n" for name, value in values.items() if value is not None]
    write_private(folder / "conf" / "neo4j.conf", "".join(["# Decisis rewrites this file at every start.\n", *lines]))


def _mebibytes(size: str) -> int:
    return int(size[:-1]) * (1024 if size[-1] in "gG" else 1)
