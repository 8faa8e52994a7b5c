// The decisions of a workspace that have a record, and with `accepted` also those that stand and have none.
// params: tenant, workspace, accepted
CYPHER 25
MATCH (node:Node {tenant: $tenant, workspace: $workspace, kind: 'DECISION'})
USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
WHERE node.createdAt IS NOT NULL AND node.id IS NOT NULL
FILTER node.recordState IS NOT NULL OR $accepted AND node.status IN ['ACTIVE', 'COMPLETED']
RETURN node {.id, .label, .status, .recordCollection, .recordName, .recordNumber, .recordFile, .recordState} AS node
