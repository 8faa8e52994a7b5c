// What holds each of these ids. One that was never used gives no row.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
OPTIONAL MATCH (node:Node {tenant: $tenant, id: id})
LET isDeleted = EXISTS { (:DecisisDeleted {tenant: $tenant, id: id}) }
FILTER isDeleted OR node IS NOT NULL
RETURN id, isDeleted, node.kind AS kind, node.workspace AS workspace, node.proposer IS NOT NULL AS isOfProposer
