// Makes labels, edge types and property keys known to Neo4j. A name that it knows already is left alone.
// params: labels, types, properties
CYPHER 25
CALL () { UNWIND $labels AS name CALL db.createLabel(name) }
CALL () { UNWIND $types AS name CALL db.createRelationshipType(name) }
CALL () { UNWIND $properties AS name CALL db.createProperty(name) }
