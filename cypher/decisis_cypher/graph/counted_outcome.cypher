// Clauses that take a `node`, and define `counted`: the outcome that gives it its result, or null.
// That is the latest with a result, but a proposer's does not count once a writer has recorded a verdict.
// core/graph/results.py has the same rule, as `that_count`.
// params:
CYPHER 25
LET counted = head(COLLECT {
  LET isJudged = EXISTS {
    (node)-[:LEADS_TO]->(verdict:Outcome) WHERE verdict.proposer IS NULL AND verdict.result IN ['SUCCESSFUL', 'PARTIAL', 'FAILED']
  }
  MATCH (node)-[:LEADS_TO]->(stated:Outcome) WHERE stated.result IS NOT NULL AND (stated.proposer IS NULL OR NOT isJudged)
  RETURN stated ORDER BY stated.createdAt DESC, stated.recordedAt DESC, stated.id DESC LIMIT 1
})
