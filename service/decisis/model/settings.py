"""Every setting, read from DECISIS_* environment variables."""

import os
import re
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from decisis.model.errors import SetupError
from decisis.model.home import default_home

DEFAULT_PORT = 7464


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("it must begin with http:// or https://")
    parts = urlsplit(url)
    if not parts.hostname or parts.port == 0 or parts.query or parts.fragment or re.search(r"\s", url):
        raise ValueError("it must be a host with at most a port and a path, such as http://localhost:7464")
    return url.rstrip("/")


def _folder(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except (RuntimeError, OSError):
        raise ValueError("the folder that it starts from does not exist; give the whole path") from None


def _memory_size(size: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]*[mMgG]", size):
        raise ValueError("it must be a size such as 512m or 2g")
    return size


def _comma_separated(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


Folder = Annotated[Path, AfterValidator(_folder)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
MemorySize = Annotated[str, AfterValidator(_memory_size)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DECISIS_", env_ignore_empty=True)

    home: Folder = Field(default_factory=default_home)
    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("decisis", appauthor=False))

    url: WebAddress | None = None
    api_key: SecretStr | None = None
    workspace: str | None = None
    author: str | None = None

    host: str = "127.0.0.1"
    port: int | None = Field(default=None, ge=0, le=65535)
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = []
    allowed_origins: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = []
    allow_unauthenticated: bool = False
    workers: int = Field(default=1, ge=1, le=64)
    reads_per_minute: int = Field(default=60_000, ge=0, le=10**9)
    writes_per_minute: int = Field(default=30_000, ge=0, le=10**9)
    log_requests: bool | None = None
    warm_up: bool = True

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None
    neo4j_browser_url: WebAddress | None = None
    neo4j_heap: MemorySize = "1g"
    neo4j_java_options: str = ""
    neo4j_page_cache: MemorySize | None = None

    model: str | None = None
    maven_mirror: WebAddress = "https://repo.maven.apache.org/maven2"
    model_mirror: WebAddress = Field(default_factory=lambda: os.environ.get("HF_ENDPOINT") or "https://huggingface.co")


def read_settings(**flags: Any) -> Settings:
    """Reads the settings. A flag that was given overrides the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        reason = first.get("ctx", {}).get("error", first["msg"])
        value = re.sub(r"[^/]*@", "***@", str(first["input"]))  # An address may hold a password.
        raise SetupError(f"DECISIS_{str(first['loc'][0]).upper()} cannot be {value!r}: {reason}.") from None
