"""The Universal Declaration of Human Rights, from the udhr package. The unit is the article."""

import html
import re
import unicodedata

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.download.selection import Files

MIN_ARTICLES = 20
FAULTY = {
    "body text stands inside its headings": ("055", "bin", "nym", "qxu", "tso_ZW", "umb"),
    "its articles are shifted by one": ("cjk", "kmb", "nba", "ura"),
    "an article repeats another": ("mnw", "wwa"),
    "it is a copy of kmr": ("ckb",),
}
# The files are generated and pinned, so their markup is regular.
_ARTICLE = re.compile(r'<article data-number="(\d+)">(.*?)</article>', re.DOTALL)
_PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)
_FIELD = re.compile(r"^\s+(code|iso6393|name): (['\"])(.*)\2,?$", re.MULTILINE)


def articles(page: str) -> dict[str, str]:
    found = {}
    for number, body in _ARTICLE.findall(page):
        paragraphs = [
            re.sub(r"[ \t\r\n]+", " ", html.unescape(paragraph)).strip(" ")
            for paragraph in _PARAGRAPH.findall(body)
        ]
        placeholder = {"&1", "@"} & {*paragraphs} or re.search(r"<li>\s*</li>", body)
        if any(paragraphs) and not placeholder:
            found[number] = unicodedata.normalize("NFC", "\n".join(paragraphs))
    return found


def read_udhr(files: Files) -> Corpus:
    if "index.js" not in files:
        raise UserError("the udhr reader needs index.js and declaration/*.html. List both.")
    corpus = Corpus()
    reasons = {code: reason for reason, codes in FAULTY.items() for code in codes}
    for block in read_text(files["index.js"]).split("  {\n")[1:]:
        fields = {key: value.replace("\\'", "'") for key, _, value in _FIELD.findall(block)}
        code = fields["code"]
        if page := files.get(f"declaration/{code}.html"):
            corpus.texts[code] = Translation(
                articles(read_text(page)), fields["name"], fields["iso6393"]
            )
            if code in reasons:
                corpus.exclude(code, reasons[code])
            elif len(corpus.texts[code].units) < MIN_ARTICLES:
                corpus.exclude(code, f"it has fewer than {MIN_ARTICLES} usable articles")
    return corpus
