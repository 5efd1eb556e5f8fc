"""What the page calls tokenizers, models and kinds of text: a reader's words, then our id."""

import re
from dataclasses import dataclass
from typing import Any

from token_almanac.core.metrics import Row

# For runs whose tokenizers.csv has no `title` and no `own`: the tokenizers that were then built in.
_FORMAT_1_TITLES = {
    "r50k_base": "GPT-3",
    "p50k_base": "Codex",
    "cl100k_base": "GPT-4",
    "o200k_base": "GPT-5",
    "llama3": "Llama 3",
    "llama4": "Llama 4",
    "qwen": "Qwen",
    "tekken": "Mistral NeMo",
    "mistral_v1": "Mixtral",
    "claude_legacy": "Claude 2",
    "mbert": "mBERT",
    "xlmr": "XLM-RoBERTa",
}
_KINDS_OF_TEXT = {
    "udhr": "legal prose",
    "django": "interface messages",
    "lighthouse": "web audit advice",
    "scratch": "children's coding pages",
    "osm_help": "map editor help",
    "mgsm": "maths word problems",
    "flores200": "encyclopedic prose",
    "ntrex": "news",
}
# The built-in formats and kinds of content.
SPOKEN = {
    "json_indented": "indented JSON",
    "json_compact": "compact JSON",
    "jsonl": "JSON Lines",
    "json_escaped": "escaped JSON",
    "json_columnar": "columnar JSON",
    "markdown": "Markdown",
    **{name: name.upper() for name in ("yaml", "toml", "xml", "csv", "tsv", "toon", "css", "html")},
    "python": "Python",
    "java": "Java",
    "javascript": "JavaScript",
    "javascript_minified": "minified JavaScript",
    "c": "C",
    "cpp": "C++",
    "lock_file": "a lock file",
    "speeches": "English speeches",
    "json": "JSON",
    "uuids": "UUID",
    "uuid4": "UUIDs",
    "sha256": "SHA-256 hashes",
    "english": "English",
}


def spoken(name: str) -> str:
    return SPOKEN.get(name, name)


@dataclass(frozen=True)
class NamedModel:
    """What a reader may choose: a priced model, or a tokenizer by itself."""

    id: str
    label: str
    maker: str
    tokenizer: str  # empty if the run can't count for it
    priced: bool
    stand_in: str = ""  # if it has no tokenizer: the one on which its counts are guessed


def _both(words: str, name: str) -> str:
    return name if words.lower() == name.lower() else f"{words} ({name})"


def _model_title(name: str) -> str:
    """For a prices.csv with no `title`."""
    if name.startswith("gpt-"):
        return "GPT-" + name[4:].replace("-", " ")
    words = re.sub(r"(?<=-\d)-(?=\d$)", ".", name).split("-")
    return " ".join(re.sub(r"(?<=\d)b$", "B", word.capitalize()) for word in words)


class Names:
    def __init__(self, config: dict[str, Any], tokenizers: list[Row], prices: list[Row]) -> None:
        self._config = config
        self._about = {row["tokenizer"]: row for row in tokenizers}
        self._prices = {row["model"]: row for row in prices}

    def is_own(self, tokenizer: str) -> bool:
        return bool(self._about.get(tokenizer, {}).get("own", tokenizer not in _FORMAT_1_TITLES))

    def title(self, tokenizer: str) -> str:
        stated = self._about.get(tokenizer, {}).get("title")
        if stated and not self.is_own(tokenizer):  # one name, which can't be read as two in a list
            stated = stated.replace(" and ", "/").replace(" to ", "–")
        return str(stated or _FORMAT_1_TITLES.get(tokenizer, tokenizer))

    def tokenizer(self, name: str) -> str:
        return _both(self.title(name), name)

    def kind_of_text(self, corpus: str) -> str:
        entry = self._config.get("corpora", {}).get(corpus, {})
        return corpus if "path" in entry else _KINDS_OF_TEXT.get(corpus, corpus)

    def corpus(self, name: str) -> str:
        return _both(self.kind_of_text(name), name)

    def _maker(self, tokenizer: str) -> str:
        return str(self._config.get("tokenizers", {}).get(tokenizer, {}).get("credit") or "")

    def models(self) -> list[NamedModel]:
        """The priced models in the config's order, and then each tokenizer."""
        order = dict.fromkeys([*self._config.get("models", {}), *self._prices])
        priced = [
            NamedModel(
                row["model"],
                row.get("title") or _model_title(row["model"]),
                row.get("maker") or self._maker(row["tokenizer"]) or row["provider"],
                row["tokenizer"],
                priced=True,
                stand_in=row.get("stand_in") or "",
            )
            for row in (self._prices[name] for name in order if name in self._prices)
        ]
        return priced + [
            NamedModel(f"tokenizer:{name}", self.title(name), self._maker(name), name, priced=False)
            for name in self._config.get("tokenizers", {})
        ]

    def featured(self) -> list[NamedModel]:
        """One model of each maker that the run can count for: the comparable one, or its first."""
        counted = [model for model in self.models() if model.priced and model.tokenizer]
        chosen: dict[str, NamedModel] = {}
        for model in sorted(counted, key=lambda m: not self._prices[m.id].get("featured")):
            chosen.setdefault(model.maker, model)
        return [model for model in counted if model in chosen.values()]
