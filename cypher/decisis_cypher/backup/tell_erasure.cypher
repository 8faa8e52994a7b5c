// Stores an ERASED event for each of these nodes.
// params: tenant, ids, author, key
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
WITH collect({type: 'ERASED', node: node, author: $author}) AS events, datetime.realtime('Z') AS now
// include: events/append
