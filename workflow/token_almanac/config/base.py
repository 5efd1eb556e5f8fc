"""The building blocks of the config's schema, and the keys that every input entry has."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

SOURCE_KINDS = ("path", "url", "pypi", "npm", "hub")


def matching(pattern: str, wanted: str) -> AfterValidator:
    """Return a validator for text that must match a pattern. `wanted` describes it to users."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"{value!r} is not {wanted}")
        return value

    return AfterValidator(check)


def require_one_of(model: BaseModel, keys: tuple[str, ...]) -> None:
    """Raise a ValueError unless exactly one of the keys is set."""
    given = [key for key in keys if getattr(model, key)]
    if len(given) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys)}; it has {len(given)}")


Name = Annotated[
    str, matching(r"\w[\w.+-]{0,63}", "a name: use up to 64 letters, digits, '_', '.', '+' or '-'")
]
# A list, which may also be written as its only item.
STRING_AS_LIST = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Strings = Annotated[list[str], STRING_AS_LIST]
Positive = Annotated[int, Field(gt=0)]
# Only a name and a version: pip and npm would also accept a URL or a folder, and run its build.
Wheel = Annotated[str, matching(r"\w[\w.-]*(==[\w.!+]+)?", "NAME or NAME==VERSION")]
Tarball = Annotated[str, matching(r"(@\w[\w.-]*/)?\w[\w.-]*(@\d[\w.+-]*)?", "NAME or NAME@VERSION")]
Url = Annotated[str, matching(r"https?://\S+", "an http or https address")]
Sha256 = Annotated[
    str, matching(r"[0-9a-fA-F]{64}", "a SHA-256 of 64 hex digits"), AfterValidator(str.lower)
]


class StrictModel(BaseModel):
    """A frozen model that refuses unknown keys and converts no types."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    def plain(self) -> dict[str, Any]:
        """Return the keys that differ from their defaults, as a config would write them."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Source(StrictModel):
    """One place to get files from."""

    path: str | None = None
    url: Url | None = None
    pypi: Wheel | None = None
    npm: Tarball | None = None
    hub: str | None = None
    revision: str | None = None
    files: Strings = []
    exclude: Strings = []

    @property
    def via(self) -> str:
        """The kind of source, such as "url"."""
        return next(kind for kind in SOURCE_KINDS if getattr(self, kind))

    @property
    def address(self) -> str:
        return str(getattr(self, self.via))

    def _source_keys(self) -> tuple[str, ...]:
        """Return the keys of which exactly one must be set."""
        return SOURCE_KINDS

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_one_of(self, self._source_keys())
        if (self.pypi or self.npm) and not self.files:
            raise ValueError("a package needs `files:`, the members to read")
        if self.revision and not self.hub:
            raise ValueError("`revision:` goes with `hub:`")
        return self


class Entry(Source):
    """An input: one source or a list of alternatives, with the hash of its files and a credit."""

    sources: list[Source] = []
    sha256: Sha256 | None = None
    licence: str = ""
    credit: str = ""

    def _source_keys(self) -> tuple[str, ...]:
        return (*SOURCE_KINDS, "sources")

    @property
    def candidates(self) -> list[Source]:
        """The sources, in the order to try them."""
        if any(getattr(self, kind) for kind in SOURCE_KINDS):
            return [Source(**{key: getattr(self, key) for key in Source.model_fields})]
        return self.sources
