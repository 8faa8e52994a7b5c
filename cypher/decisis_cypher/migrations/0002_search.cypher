// The search entries and their indexes, and the queue of nodes that wait for the indexer.
// The vector index names no dimension, so that it can hold the entries of two models during a change of model.
// It is not quantized: Neo4j 2026.08 rescores a quantized index, and throws when a filter then matches nothing.
// params:
CYPHER 25
CREATE CONSTRAINT decisis_entry_key IF NOT EXISTS
FOR (entry:DecisisEntry) REQUIRE (entry.tenant, entry.id, entry.generation, entry.part) IS UNIQUE;

CYPHER 25
CREATE CONSTRAINT decisis_search_model_key IF NOT EXISTS
FOR (search:DecisisSearchModel) REQUIRE search.key IS UNIQUE;

CYPHER 25
CREATE INDEX decisis_node_unindexed IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.unindexedSince);

CYPHER 25
CREATE INDEX decisis_node_index_failed IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.indexFailedFor);

CYPHER 25
CREATE VECTOR INDEX decisis_entry_vector IF NOT EXISTS
FOR (entry:DecisisEntry) ON entry.vector
WITH [
  entry.tenant, entry.generation, entry.kind, entry.workspace, entry.status, entry.outcome, entry.domain,
  entry.author, entry.policyApplied, entry.createdAt, entry.importance, entry.isException, entry.setsPrecedent
]
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};

CYPHER 25
CREATE FULLTEXT INDEX decisis_entry_text IF NOT EXISTS
FOR (entry:DecisisEntry) ON EACH [entry.words, entry.identifiers, entry.facets]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english', `fulltext.eventually_consistent`: false}};
