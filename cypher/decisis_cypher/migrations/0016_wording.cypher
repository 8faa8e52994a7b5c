// Marks the learnings that somebody has reworded, so that their wording stays.
// params:
CYPHER 25
MATCH (node:Learning) WHERE node.tenant IS NOT NULL
CALL (node) {
  // include: store/keep_wording
} IN TRANSACTIONS OF 1000 ROWS;
