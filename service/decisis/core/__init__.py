"""The features. They hold the rules, and know nothing of HTTP."""

from decisis.core.graph.change import TRIGGERS
from decisis.core.graph.proposers import limit_proposers
from decisis.core.graph.subjects import link_subjects
from decisis.core.learnings.triggers import update_learnings

# Registered here, so that no way into the features can leave one out.
TRIGGERS.extend([limit_proposers, update_learnings, link_subjects])
