// The nodes with these ids, as they are now. An unknown id is left out.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
RETURN collect(node {
  .*, createdAt: toString(node.createdAt), recordedAt: toString(node.recordedAt), updatedAt: toString(node.updatedAt)
}) AS nodes
