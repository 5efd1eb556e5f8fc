"""The Planner section: the cost of a launch, the price list, and sampling settings."""

from token_almanac.report.page.view import Figure, Section, View

_PLAN_METHOD = (
    "Words become tokens at this run's rate for each language and model. Your own text will "
    "differ from ours, so count a sample first. Reasoning is billed as output. Tools are example "
    "definitions in English, and message overhead is the special tokens around a message. "
    "The system prompt and tools are cached if together they reach the model's minimum length. "
    "A request finds them in the cache if another came within the cache's lifetime, supposing "
    "that requests arrive at random, day and night. Otherwise it pays to write them: the model's "
    "price for a cache write, or its input price if it lists none. A request fits if it leaves "
    "the room for output in the context window, and is within any lower limit on input."
)
_SAMPLING_METHOD = (
    "A low temperature favours the likeliest token, and a high one evens the chances out. Top-k "
    "keeps only the k likeliest tokens. Top-p keeps the fewest whose chances add up to p. "
    "Greedy always picks the likeliest."
)


def _price_list(view: View) -> str:
    """Name the source and date of the listed prices, or return "" if no model has one."""
    listed = (row for row in view.rows("prices") if row["source"] and not row["own_price"])
    row = next(listed, None)
    return f"{row['source'].partition(',')[0]} as of {row['date']}" if row else ""


def build(view: View) -> Section | None:
    if not view.corpora:
        return None
    price_list = _price_list(view)
    figures = [
        Figure(
            "plan",
            "What a launch in several languages costs on each model",
            _PLAN_METHOD,
            f"This run's counts. Text: {view.corpus_credits()}",
            ("typical", "languages", "prices", "requests"),
        )
    ]
    if view.rows("prices"):
        method = "A model has a second row if long requests have prices of their own."
        source = price_list or "This run's config"
        figures.append(Figure("prices", "The price list", method, source, ("prices",)))
    if view.rows("sampling"):
        figures.append(
            Figure(
                "sampling",
                "Do temperature and top-p change the cost?",
                _SAMPLING_METHOD,
                "The example in “Language models, tokens and sampling”",
                ("sampling",),
                minor=True,
            )
        )
    intro = (
        "Add the languages that you will serve, give each its share of the requests, and describe "
        "one request. The planner gives a total for each model. Models bill by the token, a word "
        "or a piece of one. With prompt caching, they charge less for a system prompt that they "
        "have seen recently."
    )
    return Section("Planner", intro, figures, data={"priceList": price_list})
