// An expression that takes a `node`: the ids of the decisions that it was warned of and has not answered.
// It answers as in core/review/proposal.py. An agent is told to answer with an exception that supersedes its decision.
// params: tenant
CYPHER 25
CASE WHEN node.warnedOf IS NULL THEN [] ELSE COLLECT {
  UNWIND node.warnedOf AS warnedOf
  MATCH (earlier:Node {tenant: $tenant, id: warnedOf}) USING INDEX earlier:Node(tenant, id)
  FILTER NOT EXISTS { (node)-[:INFORMED|SUPERSEDES|WOULD_SUPERSEDE|LEADS_TO]-(earlier) } AND NOT EXISTS {
    MATCH (node)<-[:SUPERSEDES]-{0,1}(exception)
    WHERE exception.isException AND exception.policyKey IN [toLower(earlier.id), earlier.actionKey]
  }
  RETURN earlier.id
} END
