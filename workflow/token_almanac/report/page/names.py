"""Display names for the page's tokenizers, models, corpora and formats."""

from dataclasses import dataclass
from typing import Any

from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run

# The domain of each built-in corpus.
_CORPUS_DOMAINS = {
    "udhr": "legal prose",
    "django": "interface messages",
    "lighthouse": "web audit advice",
    "scratch": "children's coding pages",
    "osm_help": "map editor help",
    "mgsm": "maths word problems",
    "flores200": "encyclopedic prose",
    "ntrex": "news",
    "wmt22_from_english": "web text written in English",
    "wmt22_into_english": "web text written in the language",
}
# The display names of the built-in formats and kinds of content.
DISPLAY_NAMES = {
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
    "alias": "short aliases",
    "amount": "amounts of money",
    "base64": "Base64 strings",
    "integer": "integers",
    "ipv4": "IP addresses",
    "timestamp": "timestamps",
    "android_python": "Python",
    "django_code": "Django's code",
    "older_speeches": "older English speeches",
    "api_replies": "API replies",
    "bpe": "BPE",
    "unigram": "Unigram",
    "wordpiece": "WordPiece",
}


def display_name(name: str) -> str:
    """Return the display name of a format or a kind of content: `jsonl` gives "JSON Lines"."""
    return DISPLAY_NAMES.get(name, name)


@dataclass(frozen=True)
class NamedModel:
    """An entry in the page's model picker: a priced model, or a tokenizer by itself."""

    id: str
    label: str
    maker: str
    tokenizer: str  # empty if the run doesn't have the model's tokenizer
    priced: bool
    stand_in: str = ""  # the fallback tokenizer, used if `tokenizer` is empty
    own_price: bool = False
    missing_tokenizer: str = ""  # the built-in tokenizer that the run needs to count for it
    successor: str = ""  # its maker's newest tokenizer, if it has an older one


def _with_id(title: str, name: str) -> str:
    """Format a title with its id, as "GPT-5 (o200k_base)", unless they are the same."""
    return title if title.lower() == name.lower() else f"{title} ({name})"


class Names:
    """The display names for one run."""

    def __init__(self, config: dict[str, Any], tokenizers: list[Row], prices: list[Row]) -> None:
        self._config = config
        self._tokenizers = {row["tokenizer"]: row for row in tokenizers}
        self._prices = {row["model"]: row for row in prices}

    @classmethod
    def of(cls, run: Run) -> "Names":
        return cls(run.read_config(), run.rows("tokenizers"), run.rows("prices"))

    def is_own(self, tokenizer: str) -> bool:
        """Check whether a tokenizer is the user's own, and not a built-in one."""
        return bool(self._tokenizers.get(tokenizer, {}).get("own", True))

    def title(self, tokenizer: str) -> str:
        """Return a tokenizer's short name, such as "GPT-5"."""
        stated = self._tokenizers.get(tokenizer, {}).get("title")
        if stated and not self.is_own(tokenizer):
            # In a list of tokenizers, "Gemini and Gemma" would read as two of them.
            stated = stated.replace(" and ", "/").replace(" to ", "–")
        return str(stated or tokenizer)

    def tokenizer(self, name: str) -> str:
        """Return a tokenizer's full name, such as "GPT-5 (o200k_base)"."""
        return _with_id(self.title(name), name)

    def model(self, name: str) -> str:
        """Return a model's title, such as "Claude Sonnet 5"."""
        return str(self._prices.get(name, {}).get("title") or name)

    def domain(self, corpus: str) -> str:
        """Describe a built-in corpus, as in "legal prose". A user's corpus keeps its name."""
        entry = self._config.get("corpora", {}).get(corpus, {})
        return corpus if "path" in entry else _CORPUS_DOMAINS.get(corpus, corpus)

    def corpus(self, name: str) -> str:
        """Return a corpus's full name, such as "legal prose (udhr)"."""
        return _with_id(self.domain(name), name)

    def _maker(self, tokenizer: str) -> str:
        return str(self._config.get("tokenizers", {}).get(tokenizer, {}).get("credit") or "")

    def models(self) -> list[NamedModel]:
        """List the priced models in the config's order, and then each tokenizer."""
        order = dict.fromkeys([*self._config.get("models", {}), *self._prices])
        priced = [
            NamedModel(
                row["model"],
                # The label carries the mark, so that every figure and export has it.
                f"{row['title']} (own price)" if row["own_price"] else row["title"],
                row["maker"] or "Other models",
                row["tokenizer"],
                priced=True,
                stand_in=row["stand_in"],
                own_price=row["own_price"],
                missing_tokenizer=row["missing_tokenizer"],
                successor=row["successor"],
            )
            for row in (self._prices[name] for name in order if name in self._prices)
        ]
        return priced + [
            NamedModel(f"tokenizer:{name}", self.title(name), self._maker(name), name, priced=False)
            for name in self._config.get("tokenizers", {})
        ]

    def featured(self) -> list[NamedModel]:
        """Choose one countable model of each maker: its featured one, or else its first.

        Every model with a price of the user's own is chosen too.
        """
        counted = [model for model in self.models() if model.priced and model.tokenizer]
        chosen: dict[str, NamedModel] = {}
        for model in sorted(counted, key=lambda m: not self._prices[m.id]["featured"]):
            chosen.setdefault(model.maker, model)
        return [model for model in counted if model in chosen.values() or model.own_price]
