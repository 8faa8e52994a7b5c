from tests.cli.conftest import own, served, user

__all__ = ["own", "served", "user"]
