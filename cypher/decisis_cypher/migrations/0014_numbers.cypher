// Queues the nodes that may have a number for the indexer, so that the number alone finds them.
// The queue is in the order of `unindexedSince`, so this date lets new writes go first.
// params:
CYPHER 25
MATCH (node:Goal|Decision)
WHERE node.tenant IS NOT NULL AND node.unindexedSince IS NULL
  AND (node.recordNumber IS NOT NULL OR node.id =~ '(.*[^A-Za-z0-9])?[A-Za-z]{2,20}[-_ #]*[0-9]{1,8}')
CALL (node) {
  SET node.unindexedSince = datetime('9999-01-01T00:00Z')
} IN TRANSACTIONS OF 5000 ROWS;
