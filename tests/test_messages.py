"""Localised products: gettext, JSON and YAML messages, XLIFF and TMX."""

import gzip
import json
import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.corpora import dropped, read, texts, units, write
from token_almanac import UserError
from token_almanac.core.parsers.po import parse
from token_almanac.corpora.plurals import general_form

pytestmark = pytest.mark.usefixtures("here")
PO = "locale/{language}/LC_MESSAGES/app.po"
GERMAN = r"""msgid ""
msgstr "Language: de\n"

#: app.py:1
msgid "Hello, %(name)s"
msgstr ""
"Hallo, "
"%(name)s"

msgctxt "month"
msgid "May"
msgstr "Mai"

msgctxt "verb"
msgid "May"
msgstr "Darf"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

#, fuzzy
msgid "Secret doubt"
msgstr "Zweifel"

msgid "Secret gap"
msgstr ""

#~ msgid "Secret past"
#~ msgstr "Vorbei"
"""


def catalogue(messages):
    quoted = (map(json.dumps, pair) for pair in messages.items())
    return "".join(f"msgid {msgid}\nmsgstr {msgstr}\n\n" for msgid, msgstr in quoted)


def po(language, name="app"):
    return f"locale/{language}/LC_MESSAGES/{name}.po"


@pytest.mark.parametrize("path", [PO, "locale", "locale/{language}/LC_MESSAGES/*", "**/*.po"])
def test_gettext_is_aligned_by_context_and_msgid(path, capsys):
    japanese = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d 個"\n'
    write({po("de"): GERMAN, po("ja"): japanese, "locale/de/LC_MESSAGES/app.mo": b"\xde\x12\0"})
    corpus = read(path=path)
    assert texts(corpus) == {
        "de": ["Hallo, %(name)s", "Mai", "Darf", "%d Dateien"],
        "en": ["Hello, %(name)s", "May", "May", "%d files", "Secret doubt", "Secret gap"],
        "ja": ["%d 個"],
    }
    warned = capsys.readouterr().err
    for word in ("fuzzy", "obsolete", "untranslated", "plural"):
        assert dropped(corpus, word) == {"de": 1} and word in warned
    assert dropped(corpus, "missing") == {"ja": 5}
    assert not re.search("Secret|app", repr(corpus.exclusions))


def test_domains_keep_their_own_translations():
    write({po("de", "a"): catalogue({"Open": "Offen"}), po("de", "b"): catalogue({"Open": "Auf"})})
    assert texts(read(path="locale/{language}/LC_MESSAGES/*.po"))["de"] == ["Offen", "Auf"]


def test_a_translation_can_be_the_reference():
    write({po("de"): GERMAN, po("fr"): catalogue({"Hello, %(name)s": "Salut", "Secret gap": "x"})})
    corpus = read(path=PO, reference="DE")
    assert (texts(corpus)["DE"][0], texts(corpus)["fr"]) == ("Hallo, %(name)s", ["Salut"])


def test_british_english_is_not_the_msgids():
    write({po("en_GB"): catalogue({"Color": "Colour"})})
    assert texts(read(path=PO)) == {"en_GB": ["Colour"], "en": ["Color"]}


def test_msgids_that_are_keys_are_never_counted():
    write({po("de"): catalogue({"home.title": "Start"})})
    with pytest.raises(UserError, match="look like keys"):
        read(path=PO)
    write({po("en"): catalogue({"home.title": "Home"})})
    assert texts(read(path=PO)) == {"de": ["Start"], "en": ["Home"]}


@pytest.mark.parametrize("text", ['msgid "a"\nmsgstr "open\n', 'msgid "a"\nnonsense\n'])
def test_broken_gettext_is_located(text):
    write({po("de"): text})
    with pytest.raises(UserError, match="app.po, line 2"):
        read(path=PO)


@given(st.text('a "\\\n\t#é\u2028\x85', min_size=1))
def test_a_gettext_string_comes_back(text):
    quoted = json.dumps(text, ensure_ascii=False)
    assert parse(f'msgid "k"\nmsgstr {quoted}\n', "f").entries[0].forms == {0: text}


def test_the_django_reader_names_its_filter():
    write({po("en"): catalogue({f"Message {n}": "" for n in range(200)})})
    with pytest.raises(UserError, match="`reader: django` leaves nothing.*4 or more words"):
        read(path="locale/**/*.po", reader="django")


EN = {"cart": {"title": "Your cart", "hint": "Hi, {name}"}}
EXPECTED = {"cart.title": "Korb", "cart.hint": "Hallo, {name}"}


@pytest.mark.parametrize(
    ("suffix", "german"),
    [
        ("json", {"cart": {"hint": "Hallo, {name}", "title": "Korb"}}),
        ("json", EXPECTED),
        ("json", {key: {"message": text, "description": "x"} for key, text in EXPECTED.items()}),
        ("json", {"locale": "de", **EXPECTED}),
        ("json", '{"cart.title": "alt", "cart.title": "Korb", "cart.hint": "Hallo, {name}"}'),
        ("arb", {"@@locale": "de", "@cart.title": {"description": "x"}, **EXPECTED}),
        ("yml", "de:\n  cart:\n    title: Korb # a note\n    hint: 'Hallo, {name}'\n"),
        ("JSON", json.dumps(EXPECTED).encode("utf-16")),
    ],
)
def test_only_the_messages_of_a_file_are_counted(suffix, german):
    write({f"en.{suffix}": EN, f"de.{suffix}": german})
    corpus = read(path=f"{{language}}.{suffix}")
    assert units(corpus)["de"] == EXPECTED and texts(corpus)["en"] == ["Your cart", "Hi, {name}"]


def test_yaml_words_stay_words():
    write({"en.yaml": "en:\n  no: No\n  404: Gone", "no.yaml.gz": gzip.compress(b"no:\n  no: Nei")})
    assert units(read(path="{language}.yaml*"))["no"] == {"no": "Nei"}


def test_a_folder_for_each_language_keeps_its_namespaces_apart():
    write({"en/a.json": {"k": "One"}, "en/b.json": {"k": "Two"}, "de/b.json": {"k": "Zwei"}})
    found = units(read(path="{language}/*.json"))
    assert [(found["en"][unit], text) for unit, text in found["de"].items()] == [("Two", "Zwei")]


def test_a_wildcard_takes_no_part_of_a_tag():
    write({f"my_app_{tag}.arb": {"k": tag} for tag in ("en", "de", "pt_BR", "zh_Hant_TW")})
    assert set(read(path="*_{language}.arb").texts) == {"en", "de", "pt_BR", "zh_Hant_TW"}


def test_a_plural_counts_once():
    icu = "{n, plural, =0 {нет} few {# файла} other {# файлов у {who}}}!"
    write({
        "en.json": {"a_one": "1", "a_other": "As", "b": {"one": "1", "other": "Bs"}, "c": "Cs"},
        "ru.json": {"a_few": "2", "a_other": "Аов", "b": {"many": "5", "other": "Бов"}, "c": icu},
    })  # fmt: skip
    corpus = read(path="{language}.json")
    assert texts(corpus) == {"en": ["As", "Bs", "Cs"], "ru": ["Аов", "Бов", "# файлов у {who}!"]}
    assert dropped(corpus, "plural") == {"en": 2, "ru": 4}


def test_nested_choices_and_stray_braces():
    nested = "{g, select, he {x} other {{n, plural, offset:1 one {y} other {z}}}}"
    assert general_form(nested) == ("z", 2)
    for text in ("{n, plural, other {" * 1000, "{" * 15_000 + "other", "{a} or {{other}}"):
        assert general_form(text) == (text, 0)


def test_a_named_field_and_keys_as_text():
    write({"en.json": {"k": {"value": "Yes", "note": "x"}}, "de.json": {"k": {"value": "Ja"}}})
    assert texts(read(path="{language}.json", text="value")) == {"de": ["Ja"], "en": ["Yes"]}
    with pytest.raises(UserError, match="no message has the field 'body'"):
        read(path="{language}.json", text="body")
    write({"l/de.json": {"Sign in.": "Anmelden."}})
    assert texts(read(path="l/{language}.json", reference_text="key"))["en"] == ["Sign in."]


@pytest.mark.parametrize(
    "tree", [{"en": {"k": "Yes"}, "de": {"k": "Ja"}}, {"k": {"en": "Yes", "de": "Ja"}}]
)
def test_one_file_for_all_languages(tree):
    write({"all.json": tree})
    assert units(read(path="all.json")) == {"en": {"k": "Yes"}, "de": {"k": "Ja"}}


def xliff(language, body):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en-US" target-language="{language}">'
        f"<body>{body}</body></file></xliff>"
    )


def unit(key, source, target, state="final"):
    pair = f'<source>{source}</source><target state="{state}">{target}</target>'
    return f'<trans-unit id="{key}">{pair}<note>x</note></trans-unit>'


@pytest.mark.parametrize("path", ["*.xlf", "m.{language}.xlf"])
def test_xliff_1(path):
    name = '<x id="I" equiv-text="{{name}}"/>'
    german = unit(1, f"Hi {name} &amp; <g id='b'>you</g>", f"Hallo {name}") + unit(
        2, "No", "No", "new"
    )
    german += '<group translate="no"><trans-unit id="3"><source>Acme</source></trans-unit></group>'
    write({"m.de.xlf": xliff("de", german), "m.fr.xlf": xliff("fr", unit(2, "Stale", "Vieux"))})
    corpus = read(path=path)
    found = units(corpus)
    pairs = [(found["en"][key], text) for tag in ("de", "fr") for key, text in found[tag].items()]
    assert pairs == [("Hi {{name}} & you", "Hallo {{name}}"), ("Stale", "Vieux")]
    assert dropped(corpus, "untranslated") == dropped(corpus, "not to be") == {"de": 1}


def test_xliff_2():
    write({"m.xliff": """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"
      srcLang="en" trgLang="de"><file id="f"><unit id="u"><notes><note>x</note></notes>
        <segment><source>One.</source><target>Eins.</target></segment>
        <ignorable><source> </source></ignorable>
        <segment><source>Two</source>
          <target><pc dispStart="[" dispEnd="]">Zwei</pc></target></segment>
      </unit></file></xliff>"""})  # fmt: skip
    assert texts(read(path="m.xliff")) == {"en": ["One. Two"], "de": ["Eins. [Zwei]"]}


def tmx(*rows, doctype='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'):
    variants = (
        "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in r.items()) for r in rows
    )
    return f"{doctype}<tmx><header/><body>{''.join(f'<tu>{v}</tu>' for v in variants)}</body></tmx>"


def test_tmx():
    bold = f"<bpt i='1'>{escape('<b>')}</bpt>Ja"
    write({
        "a.tmx": tmx({"EN-US": "Yes", "de": bold}, {"de": "Allein"}).encode("utf-16"),
        "b.tmx": tmx({"en-us": "No", "fr": "Non"}),
    })  # fmt: skip
    corpus = read(path="*.tmx")
    assert texts(corpus) == {"en": ["Yes", "No"], "de": ["<b>Ja"], "fr": ["Non"]}
    assert units(corpus)["fr"].keys() != units(corpus)["de"].keys()
    assert dropped(corpus, "lacks") == {"de": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx({"en": "&e;"}, doctype='<!DOCTYPE tmx [<!ENTITY e SYSTEM "own.txt">]>'), "entity"),
        (tmx({"en": "&e;"}, doctype='<!DOCTYPE tmx [<!ENTITY e "text">]>'), "entity"),
        (tmx({"en": "a&nbsp;b"}), "undefined entity"),
        (tmx({"en": "<hi>" * 5000}), "limit of 64 levels"),
        ("<tmx><body>", "not valid XML"),
        ("<html/>", "holds <html>"),
    ],
    ids=range(6),
)
def test_xml_that_is_refused(text, message):
    write({"m.tmx": text, "own.txt": "text"})
    with pytest.raises(UserError, match=message):
        read(path="m.tmx")


def test_rows_inside_an_object_are_aligned_by_their_ids():
    rows = [{"id": "a", "text": "Ja", "url": "u"}, {"id": "b", "text": "Nein", "url": "v"}]
    write(
        {
            "de.json": {"source": "crawl", "data": rows},
            "en.json": {"data": [{"id": "b", "text": "No"}]},
        }
    )
    assert texts(read(path="{language}.json")) == {"de": ["Nein"], "en": ["No"]}


def test_text_is_a_field_only_where_every_message_has_it():
    write(
        {
            "en.json": {"k": {"text": "Yes", "url": "u"}},
            "de.json": {"k": {"text": "Ja", "url": "u"}},
        }
    )
    assert texts(read(path="{language}.json", text="text")) == {"de": ["Ja"], "en": ["Yes"]}
    write({"en.json": {"title": "Help", "k": {"text": "Yes"}}})
    assert texts(read(path="{language}.json", text="text"))["en"] == ["Help", "Yes"]


@pytest.mark.parametrize(
    "files", [["*{language}.yml"], ["{language}.yml", "devise.{language}.yml"]]
)
def test_files_with_and_without_a_prefix(files):
    write(
        {
            f"{part}{tag}.yml": f"k: {part}{tag}"
            for part in ("", "devise.")
            for tag in ("en", "pt-BR")
        }
    )
    found = texts(read(path=".", files=files))
    assert found == {"en": ["devise.en", "en"], "pt-BR": ["devise.pt-BR", "pt-BR"]}


def test_exchange_files_align_though_their_numbering_differs():
    write({
        "de.tmx": tmx({"en": "No", "de": "Nein"}, {"en": "Yes", "de": "Ja"}),
        "fr.tmx": tmx({"en": "Yes", "fr": "Oui"}),
        "de.xlf": xliff("de", unit(1, "No", "Nein") + unit(2, "Yes", "Ja")),
        "fr.xlf": xliff("fr", unit(1, "Yes", "Oui")),
    })  # fmt: skip
    for path in ("*.tmx", "*.xlf"):
        found = texts(read(path=path, common_units=True))
        assert found == {"en": ["Yes"], "de": ["Ja"], "fr": ["Oui"]}
