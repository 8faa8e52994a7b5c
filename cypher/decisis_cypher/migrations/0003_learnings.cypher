// The notes that wait for consolidation, the votes, and what each node was last served with.
// params:
CYPHER 25
CREATE INDEX decisis_node_unconsolidated IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.unconsolidatedSince);

CYPHER 25
CREATE CONSTRAINT decisis_vote_key IF NOT EXISTS
FOR (vote:DecisisVote) REQUIRE (vote.tenant, vote.subject, vote.id) IS UNIQUE;

CYPHER 25
CREATE INDEX decisis_vote_time IF NOT EXISTS
FOR (vote:DecisisVote) ON (vote.tenant, vote.recordedAt);

CYPHER 25
CREATE CONSTRAINT decisis_serving_key IF NOT EXISTS
FOR (serving:DecisisServing) REQUIRE (serving.tenant, serving.subject, serving.author) IS UNIQUE;
