// How many nodes there are of each kind.
// params: tenant, kinds
CYPHER 25
UNWIND $kinds AS kind
RETURN kind, COUNT {
  MATCH (node:Node {tenant: $tenant, kind: kind}) WHERE node.createdAt IS NOT NULL AND node.id IS NOT NULL
} AS count
