"""What a release offered and today's code deliberately does not. CHANGELOG.md has the upgrade step for each."""

# Each is a loss as `losses` or `schema_losses` words it.
REMOVED: set[str] = {
    "tools > log_decision > parameters > object > fields > confidence > default: is gone",
    "fields > DECISIS_NEO4J_PAGE_CACHE > default: is gone",
    "Field Outcome.isPlaceholder was removed.",
    "decisis.types > Finding > fields > decision > is: lost 'Decision'",
}
