// The key of a subject, and the nodes about it in the order of their creation.
// params:
CYPHER 25
CREATE CONSTRAINT decisis_subject_key IF NOT EXISTS
FOR (subject:DecisisSubject) REQUIRE (subject.tenant, subject.name) IS UNIQUE;

CYPHER 25
CREATE INDEX decisis_about_time IF NOT EXISTS
FOR ()-[about:ABOUT]-() ON (about.tenant, about.subject, about.kind, about.createdAt, about.id);
