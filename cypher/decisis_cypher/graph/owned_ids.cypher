// The ids of what belongs to one of these nodes and to no other: its options, also those that were taken from it, its
// outcomes, and a decision's revisits. A revisit that leads on to something is a step of its own, and stays.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (owner:Node {tenant: $tenant, id: id})-[edge:CHOSEN|REJECTED|LEADS_TO|UNLINKED]->(part:Option|Outcome|Revisit)
FILTER CASE
  WHEN edge:UNLINKED THEN part:Option AND edge.type IN ['CHOSEN', 'REJECTED'] AND NOT EXISTS { (part)-[:!UNLINKED]-(:Node) }
  WHEN part:Revisit THEN owner:Decision AND NOT EXISTS { (part)-[:!UNLINKED]->(other:Node) WHERE other <> owner }
  ELSE true
END
FILTER part.feedbackOn = id OR NOT EXISTS { (other)-[:CHOSEN|REJECTED|LEADS_TO]->(part) WHERE other <> owner }
RETURN DISTINCT part.id AS id
