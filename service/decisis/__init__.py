"""The memory of what agents and teams decided, why, and how it turned out.

Only the names exported here are public. The modules below are the service's own, and may change.
"""
