// The nodes of which these are, or once were, an option or an outcome.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (part:Node {tenant: $tenant, id: id})<-[:CHOSEN|REJECTED|LEADS_TO|UNLINKED]-(owner:Node)
WHERE part:Option OR part:Outcome
RETURN collect(DISTINCT owner.id) AS ids
