// Nodes with what is indexed as part of them: a decision's latest `partLimit` options and outcomes, oldest first.
// `textHashes` are those of the entries that a node has now. A node's own texts end after `textLimit` characters.
// params: tenant, generation, ids, partLimit, textLimit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
WITH id, node, node {
  .*, createdAt: toString(node.createdAt), recordedAt: null, updatedAt: null, unindexedSince: null,
  content: left(node.content, $textLimit), context: left(node.context, $textLimit), rationale: left(node.rationale, $textLimit)
} AS properties
RETURN collect({
  node: properties,
  isWaiting: node.unindexedSince IS NOT NULL,
  parts: reverse(COLLECT {
    MATCH (node:Decision)-[edge:CHOSEN|REJECTED|LEADS_TO]->(part:Node)
    WHERE type(edge) <> 'LEADS_TO' OR part:Outcome
    WITH DISTINCT part, type(edge) <> 'LEADS_TO' AS isOption
    RETURN part {.id, .kind, .label, .content, .rationale, isOption}
    ORDER BY part.recordedAt DESC, part.id DESC LIMIT $partLimit
  }),
  textHashes: COLLECT {
    MATCH (entry:DecisisEntry {tenant: $tenant, id: id, generation: $generation}) WHERE entry.part IS NOT NULL
    RETURN entry.textHash ORDER BY entry.part
  }
}) AS documents
