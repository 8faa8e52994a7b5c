// The model that makes this database's vectors, and the next one if a reindex is under way. No row if there is none.
// params:
CYPHER 25
MATCH (search:DecisisSearchModel {key: 'search'})
RETURN properties(search) AS search
