// Creates new nodes, and then whatever else of an export is missing and belongs to nodes that are there.
// An edge is known by the time it was recorded, so one that has been removed since does not come back.
// A decision is indexed with its options and outcomes, so a change to those queues it for the indexer.
// params: tenant, nodes, revisions, edges, votes, deleted, unconsolidated, now, key
CYPHER 25
CALL () {
  UNWIND $nodes AS row
  CREATE (node:Node:$(row.label))
  SET node = row.properties, node.tenant = $tenant, node.unindexedSince = CASE WHEN row.searchable THEN $now END
  SET node.idKey = CASE row.label WHEN 'Decision' THEN nullIf(toLower(node.id), node.id) END,
      node.actionKey = toLower(toStringOrNull(node.action)),
      node.policyKey = toLower(toStringOrNull(node.policyApplied))
  RETURN collect({type: 'RESTORED', node: node}) AS restored
}
CALL () {
  UNWIND $revisions AS state
  MATCH (node:Node {tenant: $tenant, id: state.id}) WHERE node.revision > state.revision
  MERGE (past:DecisisRevision {tenant: $tenant, id: state.id, revision: state.revision})
  ON CREATE SET past += state, past.actionKey = toLower(toStringOrNull(state.action))
}
CALL () {
  UNWIND $edges AS row
  MATCH (source:Node {tenant: $tenant, id: row.source}) USING INDEX source:Node(tenant, id)
  MATCH (target:Node {tenant: $tenant, id: row.target}) USING INDEX target:Node(tenant, id)
  CALL (row, source, target) {
    LET isRemoved = row.properties.removedAt IS NOT NULL
    FILTER NOT EXISTS {
      MATCH (source)-[edge]->(target)
      WHERE coalesce(edge.type, type(edge)) = row.type
        AND (edge.recordedAt = row.properties.recordedAt OR (type(edge) = row.type AND NOT isRemoved))
    }
    CREATE (source)-[edge:$(CASE WHEN isRemoved THEN 'UNLINKED' ELSE row.type END)]->(target)
    SET edge = row.properties, edge.type = CASE WHEN isRemoved THEN row.type END
    CALL (row, source, target) {
      FILTER source:Decision AND (row.type IN ['CHOSEN', 'REJECTED'] OR row.type = 'LEADS_TO' AND target:Outcome)
      SET source.partsVersion = coalesce(source.partsVersion, 0) + 1, source.unindexedSince = $now
    }
    FILTER NOT isRemoved
    UNWIND [source, target] AS node
    RETURN node
  }
  RETURN collect({
    type: 'LINKED', node: node, edge: [row.source, row.type, row.target], isOfSelection: source:Selection OR target:Selection
  }) AS linked
}
CALL () {
  UNWIND $votes AS row
  MATCH (node:Node {tenant: $tenant, id: row.subject})
  LET isNew = NOT EXISTS { (:DecisisVote {tenant: $tenant, subject: row.subject, id: row.id}) }
  MERGE (vote:DecisisVote {tenant: $tenant, subject: row.subject, id: row.id})
  ON CREATE SET vote += row
  RETURN collect(DISTINCT CASE WHEN isNew THEN {type: 'VOTED', node: node} END) AS voted
}
CALL () {
  UNWIND $deleted AS id
  FILTER NOT EXISTS { (:Node {tenant: $tenant, id: id}) }
  MERGE (:DecisisDeleted {tenant: $tenant, id: id})
}
CALL () {
  UNWIND $unconsolidated AS id
  MATCH (note:Node {tenant: $tenant, id: id}) WHERE note.consolidatedAt IS NULL
  SET note.unconsolidatedSince = note.createdAt
}
// A prune could not find these by their time, so selections get only the events that the export brings.
LET now = $now, events = [
  event IN restored + linked + voted
  WHERE NOT (coalesce(event.isOfSelection, false) OR event.node.kind = 'SELECTION' OR event.node.feedbackOn IS NOT NULL)
  | event {.*, isOfRestore: true}
]
// include: events/append
CALL () {
  UNWIND $edges AS row
  FILTER row.type = 'LEADS_TO'
  MATCH (decision:Node {tenant: $tenant, id: row.source}) USING INDEX decision:Node(tenant, id)
  FILTER decision:Decision
  // include: store/drop_placeholders
}
CALL () {
  UNWIND [row IN $nodes WHERE row.properties.proposer IS NOT NULL | row.properties.id]
         + [state IN $revisions WHERE state.proposer IS NOT NULL | state.id]
         + [row IN $edges WHERE row.type = 'LEADS_TO' | row.source] AS id
  WITH DISTINCT id
  MATCH (node:Node {tenant: $tenant, id: id}) USING INDEX node:Node(tenant, id)
  // include: store/settle_proposers
}
CALL () {
  UNWIND $revisions AS state
  FILTER state.wordedBy IS NOT NULL
  WITH DISTINCT state.id AS id
  MATCH (node:Node {tenant: $tenant, id: id}) USING INDEX node:Node(tenant, id)
  // include: store/keep_wording
}
