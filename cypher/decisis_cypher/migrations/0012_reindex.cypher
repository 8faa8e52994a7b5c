// Queues every searched node for the indexer, if its entries may still be those without passages.
// The queue is in the order of `unindexedSince`, so this date lets new writes go first.
// params:
CYPHER 25
MATCH (:DecisisSearchModel {key: 'search', hasOutdatedEntries: true})
MATCH (node:Goal|Decision|Action|Outcome|Observation|Learning)
WHERE node.tenant IS NOT NULL AND node.unindexedSince IS NULL AND node.feedbackOn IS NULL
CALL (node) {
  SET node.unindexedSince = datetime('9999-01-01T00:00Z')
} IN TRANSACTIONS OF 5000 ROWS;

CYPHER 25
MATCH (search:DecisisSearchModel {key: 'search'})
REMOVE search.hasOutdatedEntries;
