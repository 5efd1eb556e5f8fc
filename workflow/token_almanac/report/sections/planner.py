"""The budget planner, and how decoding rules change a distribution."""

from token_almanac.report.view import Section, View, where


def build(view: View) -> Section | None:
    rows = view.rows("languages")
    if not rows:
        return None
    prices = view.rows("prices")
    models = view.entries("models", (row["model"] for row in prices))
    (lead,) = view.leading(rows)
    priced = [name for name in models if where(prices, model=name, tokenizer=lead)]
    context = {
        "corpora": view.entries("corpora", (row["corpus"] for row in rows)),
        "choices": [
            *((f"model:{name}", f"Model: {name}") for name in models),
            *((f"tokenizer:{name}", f"Tokenizer: {name}") for name in view.tokenizers),
        ],
        "choice": f"model:{priced[0]}" if priced else f"tokenizer:{lead}",
        "prices": prices,
        "price_source": prices[0]["source"].partition(",")[0] if prices else "",
    }
    return Section("Planner", context)
