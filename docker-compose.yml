# Decisis on the official Neo4j image:
#
#     touch .env && chmod 600 .env
#     echo "DECISIS_NEO4J_PASSWORD=$(openssl rand -hex 16)" >> .env
#     docker compose up --build --wait
#     docker compose exec decisis decisis keys create --name NAME --role admin
#
# Neo4j takes the password on its first start only, so keep it for as long as the volume.
name: decisis

services:
  neo4j:
    # A test holds this to the version in service/decisis/store/local_neo4j/jars.txt.
    image: neo4j:2026.08.1
    user: neo4j
    environment:
      NEO4J_AUTH: "neo4j/${DECISIS_NEO4J_PASSWORD:?set it in .env or the environment, to 8 or more characters with no slash}"
      # The image reads every other NEO4J_* variable as a setting, with `_` for `.` and `__` for `_`.
      # Without these five, Neo4j announces itself on the network and sends usage reports.
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_http_x__forward_enabled: "false"
      # Without this, Neo4j Browser loads scripts from third parties.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        connect-src 'self' ws: http://127.0.0.1:*
      # Where Neo4j Browser, which runs on the host, finds the database.
      NEO4J_server_bolt_advertised__address: "127.0.0.1:${DECISIS_NEO4J_BOLT_PORT:-7687}"
      NEO4J_server_memory_heap_max__size: "${DECISIS_NEO4J_HEAP:-1g}"
      NEO4J_server_memory_pagecache_size: "${DECISIS_NEO4J_PAGE_CACHE:-512m}"
      # With these four, Neo4j plans a statement again only when the store has grown tenfold.
      NEO4J_internal_cypher_use__parameter__size: "false"
      NEO4J_dbms_cypher_statistics__divergence__threshold: "0.9"
      NEO4J_internal_cypher_replan__algorithm: none
      NEO4J_internal_cypher_expression__engine: INTERPRETED
      NEO4J_db_checkpoint_interval_time: 30s
    ports:
      - "127.0.0.1:${DECISIS_NEO4J_HTTP_PORT:-7474}:7474"
      - "127.0.0.1:${DECISIS_NEO4J_BOLT_PORT:-7687}:7687"
    volumes:
      - data:/data
    healthcheck:
      # HTTP is the last thing Neo4j opens, after any recovery.
      test: [CMD, wget, --quiet, --no-proxy, --tries=1, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      start_period: 10m
    stop_grace_period: 2m
    restart: unless-stopped

  decisis:
    build:
      context: .
      args:
        # A model other than the default may need sentence-transformers, and with it torch.
        EXTRA: "${DECISIS_MODEL:+models}"
    init: true
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      DECISIS_NEO4J_URI: bolt://neo4j:7687
      DECISIS_NEO4J_PASSWORD: "${DECISIS_NEO4J_PASSWORD:?set it in .env or the environment, to 8 or more characters with no slash}"
      DECISIS_NEO4J_BROWSER_URL: "http://127.0.0.1:${DECISIS_NEO4J_HTTP_PORT:-7474}/browser/"
      # Other containers reach the service by its name, as http://decisis:7464.
      DECISIS_ALLOWED_HOSTS: "decisis,${DECISIS_ALLOWED_HOSTS:-}"
      # These are passed on if they are set.
      DECISIS_ALLOW_UNAUTHENTICATED:
      DECISIS_ALLOWED_ORIGINS:
      DECISIS_MODEL:
      DECISIS_MODEL_MIRROR:
      HF_ENDPOINT:
      HF_HUB_OFFLINE:
      HF_TOKEN:
    ports:
      - "127.0.0.1:${DECISIS_PORT:-7464}:7464"
    volumes:
      - models:/var/cache/decisis
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  data:
  models:
