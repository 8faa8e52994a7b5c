// Names the model of the next generation of entries. A reindex that was begun with the same model goes on.
// `generation` is null if that one had already switched, and only has old entries left to remove.
// params: model
CYPHER 25
MATCH (search:DecisisSearchModel {key: 'search'})
SET search.lock = true
REMOVE search.lock
LET switched = search.model = $model AND search.nextModel IS NULL AND coalesce(search.hasOldEntries, false)
CALL (search, switched) {
  FILTER NOT switched AND NOT coalesce(search.nextModel = $model, false)
  SET search.nextGeneration = coalesce(search.nextGeneration, search.generation) + 1, search.nextModel = $model
}
RETURN search.nextGeneration AS generation
