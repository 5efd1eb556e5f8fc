"""The Planner section: the cost of a planned workload, the price list, and sampling settings."""

from token_almanac.report.page.view import Figure, Section, View


def build(view: View) -> Section | None:
    if not view.corpora:
        return None
    prices = view.rows("prices")
    price_list = prices and f"{prices[0]['source'].partition(',')[0]} as of {prices[0]['date']}"
    figures = [
        Figure(
            "plan",
            "What a plan costs on each model, and how much fits",
            "Reasoning is billed as output. Where a model lists no cache price, its input price is "
            "used. The window holds input and output together, and some models also limit the "
            "input by itself. Your own text will differ from ours: count a sample first.",
            f"This run's counts. Text: {view.corpus_credits()}",
            ("typical", "languages", "prices", "requests"),
        )
    ]
    if price_list:
        method = "A model has a second row if long requests have prices of their own."
        figures.append(Figure("prices", "The price list", method, price_list, ("prices",)))
    if view.rows("sampling"):
        figures.append(
            Figure(
                "sampling",
                "Do temperature and top-p change the cost?",
                "One distribution over five candidate tokens. Temperature sharpens or flattens it; "
                "top-k and top-p cut its tail and share out the rest.",
                "The example in “Language models, tokens and sampling”",
                ("sampling",),
                minor=True,
            )
        )
    intro = (
        "Describe one request by how long its parts would be in the reference language. The "
        "planner turns that into tokens in your language, and prices it on each of your models."
    )
    return Section("Planner", intro, figures, data={"priceList": price_list or ""})
