// Changes the states that store/hidden_states found, with no new revision. Search knows a decision by author and number.
// params: rows
CYPHER 25
UNWIND $rows AS row
MATCH (state) WHERE elementId(state) = row.element
SET state += row.properties
FILTER state:Decision AND ('author' IN keys(row.properties) OR state.proposer IS NOT NULL)
SET state.unindexedSince = datetime.realtime('Z')
