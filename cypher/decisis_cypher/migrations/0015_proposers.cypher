// Takes every date that ran ahead of the clock back to when it was recorded, and keeps it as `statedAt`.
// Then it marks what proposers withdrew, in the events too, and which outcomes are only their word.
// params:
CYPHER 25
MATCH (node:Node|DecisisRevision) WHERE node.tenant IS NOT NULL AND node.createdAt > node.recordedAt
CALL (node) {
  SET node.statedAt = node.createdAt
  SET node.createdAt = node.recordedAt
  FILTER node:Node
  SET node.unindexedSince = datetime.realtime('Z'), node.partsVersion = coalesce(node.partsVersion, 0) + 1
  WITH node
  MATCH (node)-[edge]-() WHERE edge.createdAt > edge.recordedAt
  SET edge.createdAt = edge.recordedAt
} IN TRANSACTIONS OF 1000 ROWS;

CYPHER 25
MATCH (node:Decision|Goal) WHERE node.tenant IS NOT NULL
CALL (node) {
  // include: store/settle_proposers
} IN TRANSACTIONS OF 1000 ROWS;

CYPHER 25
MATCH (batch:DecisisEvents) WHERE 'REJECTED' IN batch.cells
CALL (batch) {
  LET cells = batch.cells
  SET batch.cells = [at IN range(0, size(cells) - 1) | CASE
    WHEN at % 12 = 2 AND cells[at] IN ['REJECTED', 'UPDATED'] AND 'status' IN split(cells[at + 6], ',') AND EXISTS {
      MATCH (state:Node {tenant: batch.tenant, id: cells[at + 1]})
      WHERE state.revision = toInteger(cells[at + 4]) AND state.isWithdrawn
      UNION ALL
      MATCH (state:DecisisRevision {tenant: batch.tenant, id: cells[at + 1], revision: toInteger(cells[at + 4])})
      WHERE state.isWithdrawn
    } THEN 'WITHDRAWN'
    ELSE cells[at]
  END]
} IN TRANSACTIONS OF 1000 ROWS;
