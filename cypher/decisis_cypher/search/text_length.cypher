// Gives `length`: roughly how many characters there are to index for a `node`, with its options and outcomes.
// params:
CYPHER 25
LET length = reduce(sum = 0, text IN [node] + COLLECT {
  MATCH (node:Decision)-[edge:CHOSEN|REJECTED|LEADS_TO]->(part:Node)
  WHERE type(edge) <> 'LEADS_TO' OR part:Outcome
  RETURN part LIMIT 1000
} | sum + coalesce(size(text.content), 0) + coalesce(size(text.context), 0) + coalesce(size(text.rationale), 0))
