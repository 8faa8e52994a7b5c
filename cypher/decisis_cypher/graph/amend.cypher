// Adds parts to the revisions that this same change has made. The caller holds the locks.
// params: tenant, changes
CYPHER 25
UNWIND $changes AS change
MATCH (node:Node {tenant: $tenant, id: change.id})
SET node.changedParts = coalesce(node.changedParts, []) + change.parts
