// Removes the placeholders among the outcomes. The state of imports is JSON text, so store/records.py moves that.
// params:
CYPHER 25
MATCH (decision:Decision) WHERE decision.tenant IS NOT NULL AND EXISTS { (decision)-[:LEADS_TO]->(:Outcome {result: 'UNKNOWN'}) }
CALL (decision) {
  // include: store/drop_placeholders
} IN TRANSACTIONS OF 1000 ROWS;
