"""Every setting, read from DECISIS_* environment variables."""

import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from decisis.errors import SetupError

DEFAULT_PORT = 7464


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("it must begin with http:// or https://")
    return url.rstrip("/")


def _comma_separated(value: Any) -> Any:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
WebAddress = Annotated[str, AfterValidator(_web_address)]
MemorySize = Annotated[str, Field(pattern=r"^[1-9][0-9]*[mMgG]$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DECISIS_", env_ignore_empty=True)

    home: Folder = Field(default_factory=lambda: platformdirs.user_data_path("decisis", appauthor=False))
    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("decisis", appauthor=False))

    url: WebAddress | None = None
    workspace: str | None = None
    author: str | None = None

    host: str = "127.0.0.1"
    port: int | None = Field(default=None, ge=0, le=65535)
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = []
    allow_unauthenticated: bool = False

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None
    neo4j_browser_url: WebAddress | None = None
    neo4j_heap: MemorySize = "1g"
    neo4j_page_cache: MemorySize = "512m"

    model: str | None = None
    maven_mirror: WebAddress = "https://repo.maven.apache.org/maven2"
    model_mirror: WebAddress = Field(default_factory=lambda: os.environ.get("HF_ENDPOINT") or "https://huggingface.co")


def read_settings(**flags: Any) -> Settings:
    """The settings of this process. A flag that was given wins over the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        raise SetupError(f"DECISIS_{str(fault['loc'][0]).upper()} cannot be {fault['input']!r}: {reason}.") from None
