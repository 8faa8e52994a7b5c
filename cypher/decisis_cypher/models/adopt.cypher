// The model that makes this database's vectors. A database that has none yet takes the one given.
// params: model
CYPHER 25
MERGE (search:DecisisSearchModel {key: 'search'})
ON CREATE SET search.model = $model, search.generation = 1
RETURN properties(search) AS search
