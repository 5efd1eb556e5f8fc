"""Merge a user's config over the defaults, entry by entry, and validate the result."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import NoneType
from typing import Any, get_args

from pydantic import ValidationError

from token_almanac.config.base import StrictModel
from token_almanac.config.catalogue import (
    built_in_entries,
    built_in_name,
    built_in_tokenizers,
    default_settings,
    read_settings,
)
from token_almanac.config.known_models import configured_model, model_named
from token_almanac.config.lab import Mix, Slice
from token_almanac.config.schema import BY_CORPUS, SECTIONS, Config
from token_almanac.config.texts import Translations
from token_almanac.core.errors import UserError, suggest

_DESCRIPTION_KEYS = ("title", "description")
_KEYS_THAT_CHANGE_NO_TABLE = {*_DESCRIPTION_KEYS, "citation", "reports", "defaults"}


def load_files(paths: Iterable[str | Path]) -> Config:
    return load(*(read_settings(Path(path)) for path in paths))


def load(*layers: Mapping[str, Any]) -> Config:
    """Merge each layer over the defaults in turn, and validate the result."""
    defaults = default_settings()
    merged = {} if any(layer.get("defaults") is False for layer in layers) else dict(defaults)
    for layer in layers:
        for key, value in layer.items():
            if key in SECTIONS and isinstance(value, Mapping):
                merged[key] = _merge_section(key, merged.get(key, {}), value)
            elif value is None and key in Config.model_fields:
                merged.pop(key, None)
            else:
                merged[key] = value
    # The default title and description are true only of the default run.
    measured = {*merged, *defaults} - _KEYS_THAT_CHANGE_NO_TABLE
    if any(merged.get(key) != defaults.get(key) for key in measured):
        for key in _DESCRIPTION_KEYS:
            if not any(key in layer for layer in layers):
                merged.pop(key, None)
    try:
        config = Config.model_validate(merged)
    except ValidationError as error:
        raise UserError(_explain(error)) from None
    own = {
        (section, name)
        for layer in layers
        for section in SECTIONS
        for name in layer.get(section) or {}
    }
    if any("models" in layer or "tokenizers" in layer for layer in layers):
        # A tokenizer that was named anywhere, and isn't in the result, was turned off.
        named = {name for section, name in own if section == "tokenizers"}
        named |= defaults["tokenizers"].keys() if config.defaults else set()
        config = _with_model_tokenizers(config, turned_off=named - config.tokenizers.keys())
    return _without_dangling(config, own)


def _merge_section(
    section: str, base: Mapping[str, Any], layer: Mapping[str, Any]
) -> dict[str, Any]:
    """Merge one section. `NAME: true` turns on a built-in entry, and null or false drops one."""
    merged = dict(base)
    for name, entry in layer.items():
        if entry is None or entry is False:
            if name not in base and name not in built_in_entries(section):
                raise UserError(
                    f"config: {section}.{name} is {'empty' if entry is None else 'false'}, which "
                    "drops an entry, but none has that name. "
                    + suggest(str(name), {*base, *built_in_entries(section)})
                )
            merged.pop(name, None)
        elif entry is not True:
            merged[name] = entry
        elif name not in base:
            # data/models.yaml knows more models than the defaults list.
            if name not in built_in_entries(section) and section not in ("models", *BY_CORPUS):
                raise UserError(
                    f"config: {section}.{name} is true, which turns on a built-in entry, but none "
                    f"has that name. {suggest(str(name), built_in_entries(section))}"
                )
            merged[name] = built_in_entries(section).get(name, True)
    return merged


def _with_model_tokenizers(config: Config, turned_off: set[str]) -> Config:
    """Add each model's established tokenizer from the catalogue. A fallback is never added."""
    tokenizers, models = dict(config.tokenizers), dict(config.models)
    present = {built_in_name(entry) for entry in tokenizers.values()}
    for name, entry in config.models.items():
        if (
            name in config.tokenizers
            and not entry.tokenizer
            and not model_named(entry.model or name)
        ):
            # A new model that is named after a tokenizer uses it.
            models[name] = entry.model_copy(update={"tokenizer": name})
            continue
        model = configured_model(name, entry)
        wanted = model.tokenizer if model else None
        is_under_another_name = wanted in present and not entry.tokenizer
        if wanted not in built_in_tokenizers() or is_under_another_name:
            continue
        if wanted in turned_off:
            # A run's config.yaml lists no dropped entry, so this keeps it off in a reproduction.
            models[name] = entry.model_copy(update={"add_tokenizer": False})
        elif entry.add_tokenizer:
            tokenizers.setdefault(wanted, built_in_tokenizers()[wanted])
    return config.model_copy(update={"tokenizers": tokenizers, "models": models})


def _inputs_of(entry: Translations | Mix | Slice) -> Iterator[tuple[str, str]]:
    """Yield the section and name of each input that an entry is built on."""
    if isinstance(entry, Translations):
        yield "corpora", entry.corpus
    else:
        parts = entry.train if isinstance(entry, Mix) else [entry]
        yield from (part.entry for part in parts if part.entry)


def _without_dangling(config: Config, own: set[tuple[str, str]]) -> Config:
    """Drop each default entry that refers to a missing one.

    For an entry in `own`, which the user wrote, a missing reference is an error instead.
    """

    def present(section: str, name: str, target: str, wanted: str) -> bool:
        """Return whether `wanted`, which `section.name` refers to, is in the section `target`."""
        entries = getattr(config, target)
        if wanted not in entries and (section, name) in own:
            raise UserError(
                f"config: {section}.{name} needs '{wanted}', which is not under {target}. "
                + suggest(wanted, entries)
            )
        return wanted in entries

    update: dict[str, Any] = {
        section: {
            name: entry
            for name, entry in getattr(config, section).items()
            if all(present(section, name, *needed) for needed in _inputs_of(entry))
        }
        for section in ("translations", "mixes", "evaluations")
    }
    for section in BY_CORPUS:
        entries = getattr(config, section).items()
        update[section] = {
            name: entry for name, entry in entries if present(section, name, "corpora", name)
        }
    update["models"] = {
        name: model
        if model.tokenizer and present("models", name, "tokenizers", model.tokenizer)
        else model.model_copy(update={"tokenizer": None})
        for name, model in config.models.items()
    }
    return config.model_copy(update=update)


def _keys_at(location: tuple[int | str, ...]) -> Iterable[str]:
    """List the keys that are allowed where the last one of `location` stands."""
    model: type[StrictModel] = Config
    steps = iter(location[:-1])
    for step in steps:
        inner: Any = model.model_fields[str(step)].annotation
        if NoneType in get_args(inner):  # an optional entry
            inner = get_args(inner)[0]
        if get_args(inner):  # a list or a dict of entries: the next step is its index or name
            inner = get_args(inner)[-1]
            next(steps, None)
        model = inner
    return model.model_fields


def _explain(error: ValidationError) -> str:
    """Turn pydantic's errors into one line about the likeliest cause."""
    # A misspelt key also leaves a required one missing; the misspelling is the cause.
    problem = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
    location, value, kind = problem["loc"], problem["input"], problem["type"]
    where = ".".join(str(step) for step in location if step != "[key]")
    if kind == "extra_forbidden":
        return f"config: unknown key {where}. {suggest(str(location[-1]), _keys_at(location))}"
    if kind == "missing":
        return f"config: {where} is missing. Add it; config/README.md describes it."
    if kind == "string_type" and not isinstance(value, dict | list):
        example = ', as in "no"' if value is False else ""
        return f"config: {where} was read by YAML as {value}, not as text. Quote it{example}."
    if kind in ("model_type", "dict_type"):
        example = "{input: 2, output: 10}" if location[-1] == "prices" else "{path: FILE}"
        return f"config: {where} must hold keys and values, as in {example}."
    if kind == "value_error":
        return f"config: {where}: {problem['msg'].removeprefix('Value error, ')}."
    return f"config: {where}: {problem['msg']}, not {value!r:.60}."
