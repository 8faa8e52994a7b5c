// An expression that takes a `node` and the ids in `erased`, which count as having no subjects: the subjects that an
// option or an outcome has from its decision, and a learning from its notes.
// params:
CYPHER 25
COLLECT {
  MATCH (node:Option|Outcome|Learning)<-[edge:CHOSEN|REJECTED|LEADS_TO|INFORMED]-(source:Node)
  WHERE CASE WHEN node:Learning THEN edge:INFORMED ELSE NOT edge:INFORMED AND source:Decision|Action END
    AND NOT source.id IN erased
  UNWIND source.subjects AS name
  RETURN DISTINCT name ORDER BY name
}
