"""Locale folders as real projects keep them: only messages count, and each plural counts once."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.corpora import dropped, read, texts, units, write
from token_almanac import UserError
from token_almanac.core.parsers import json_text
from token_almanac.corpora.plurals import general_form

pytestmark = pytest.mark.usefixtures("here")
FOLDERS = Path(__file__).parent / "data" / "translations"
JSON = "{language}.json"
# Latvian's form for 100 is its second, so the last form would be the wrong choice.
LATVIAN = "(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2)"
RULE = f"nplurals=3; plural={LATVIAN};"
FORMS = ["%n diena", "%n dienas", "%n dienu"]


def pairs(corpus, language):
    found = units(corpus)
    return [(found["en"][unit], text) for unit, text in found[language].items()]


# The expected values are the number of units, and tiktoken's counts of the translation and of the
# source on o200k_base.
@pytest.mark.parametrize(
    ("folder", "entry", "language", "expected"),
    [
        ("json-plural-rule-key", {"path": JSON}, "uk", (3, 16, 8)),
        ("json-plural-list", {"path": JSON}, "ru", (3, 17, 9)),
        ("json-messages-comments", {"path": JSON}, "fr", (2, 7, 8)),
        ("message-rows-plural", {"path": "{language}.yaml"}, "de", (2, 12, 9)),
        (
            "message-rows-plural",
            {"path": "{language}.yaml", "text": "translation", "unit": "id"},
            "de",
            (2, 12, 9),
        ),
        ("po-charset", {"path": "*.po"}, "fr", (1, 6, 5)),
        ("po-charset", {"path": "*.po", "encoding": "latin-1"}, "fr", (1, 6, 5)),
        ("xliff-rejected", {"path": "a.xlf"}, "de", (1, 5, 3)),
        ("xliff-target-lang", {"path": "a.xlf"}, "de", (1, 5, 3)),
    ],
)
def test_a_projects_folder(tokenizer, folder, entry, language, expected):
    shutil.copytree(FOLDERS / folder, ".", dirs_exist_ok=True)
    sources, targets = zip(*pairs(read(**entry), language), strict=True)
    count = tokenizer("o200k_base").count
    assert (len(targets), sum(map(count, targets)), sum(map(count, sources))) == expected


@pytest.mark.parametrize(
    "metadata",
    [
        {"pluralForm": RULE},
        {"any key": f"Plural-Forms: {RULE}"},
        {"plural": "(n != 1)"},
        {"pluralRule": "function (n) { return n == 1 ? 0 : 1 }"},
        {"": {"language": "x", "plural-forms": RULE}},
        {"@metadata": {"authors": ["A translator"]}},
        {"_comment": "Keep it short", "//": "A note", "_k.comment": "A button"},
        {"menu": {"__comment__": "A note", "_meta": {"version": "2"}}},
        {"i18n": {"plural": {"keys": ["one", "other"], "rule": "n == 1"}}},
        {"dir": "ltr", "smartling": {"placeholder_format": "java"}},
    ],
    ids=lambda metadata: next(iter(metadata)),
)
def test_metadata_is_never_a_message(metadata):
    write({"en.json": {**metadata, "k": "Yes"}, "de.json": {**metadata, "k": "Ja"}})
    corpus = read(path=JSON)
    assert texts(corpus) == {"de": ["Ja"], "en": ["Yes"]}
    assert dropped(corpus, "notes or settings").keys() == {"de", "en"}


def test_a_config_beside_the_messages_is_no_language(capsys):
    config = "corpora:\n  app: {path: '{language}.yaml', reference: en}"
    write({"en.yaml": "k: Yes", "de.yaml": "k: Ja", "my.yaml": config})
    assert texts(read(path="{language}.yaml")) == {"de": ["Ja"], "en": ["Yes"]}
    assert "are configs, not translations: my.yaml" in capsys.readouterr().err


def test_messages_whose_keys_resemble_metadata_are_kept():
    tree = {
        "plural": "Plural",
        "comment": "Comment",
        "add_comment": "Add",
        "direction": "Direction",
        "form": {"message": "Message", "comment": "Remark"},
        "field": {"description": "Description", "other": "Other"},
    }
    write({"en.json": tree})
    assert len(texts(read(path=JSON))["en"]) == 8


def test_notes_in_some_of_a_files_messages():
    write({
        "vscode/en.json": {"a": "Yes", "b": {"message": "No", "comment": ["A button"]}},
        "vscode/de.json": {"a": "Ja", "b": "Nein"},
        "go/en.json": {"a": "Yes", "b": {"description": "A count", "one": "day", "other": "days"}},
        "go/de.json": {
            "a": {"hash": "sha1-0", "other": "Ja"},
            "b": {"hash": "sha1-1", "one": "Tag", "other": "Tage"},
        },
    })  # fmt: skip
    assert pairs(read(path=f"vscode/{JSON}"), "de") == [("Yes", "Ja"), ("No", "Nein")]
    assert pairs(read(path=f"go/{JSON}"), "de") == [("Yes", "Ja"), ("days", "Tage")]


def test_metadata_in_a_table_and_in_a_catalogue():
    write({
        "t.csv": f"key,en,de\nk,Yes,Ja\npluralForm,{RULE},{RULE}\nj,No,Nein\n",
        "de.po": 'msgid "translator-credits"\nmsgstr "A name"\n\nmsgid "Yes"\nmsgstr "Ja"\n',
    })  # fmt: skip
    assert texts(read(path="t.csv", delimiter=","))["de"] == ["Ja", "Nein"]
    assert texts(read(path="{language}.po")) == {"de": ["Ja"], "en": ["Yes"]}


@pytest.mark.parametrize(
    "tree",
    [
        {"translations": {"Yes.": "Jā.", "_%n day_::_%n days_": FORMS}, "pluralForm": RULE},
        {"catalog": {"Yes.": "Jā.", "%n days": FORMS}, "formats": {"A": "j"}, "plural": LATVIAN},
        {"": {"plural-forms": RULE}, "Yes.": [None, "Jā."], "%n days": ["%n days", *FORMS]},
        {
            "domain": "app",
            "generator": "A tool",
            "locale_data": {
                "app": {"": {"plural_forms": RULE}, "verb\x04Yes.": ["Jā."], "%n days": FORMS}
            },
        },
    ],
    ids=["Nextcloud", "Django", "po2json", "Jed"],
)
def test_json_converted_from_gettext_follows_its_plural_rule(tree):
    write({"lv.json": tree})
    corpus = read(path=JSON, reference_text="key")
    assert pairs(corpus, "lv") == [("Yes.", "Jā."), ("%n days", "%n dienas")]


@pytest.mark.parametrize(
    ("english", "language", "translation", "expected"),
    [
        (["%d day", "%d days"], "de", ["%d Tag", "%d Tage"], [("%d days", "%d Tage")]),
        (["entry", "entries"], "de", ["Eintrag", "Einträge"], [("entries", "Einträge")]),
        (["%s fish", "%s fish"], "ja", ["%s匹"], [("%s fish", "%s匹")]),
        (["%d day", "%d days"], "ja", "%d日", [("%d days", "%d日")]),
        ({"one": "day", "other": "days"}, "ja", "日", [("days", "日")]),
        # These lists are not plurals.
        (["AM", "PM"], "ja", ["午前", "午後"], [("AM", "午前"), ("PM", "午後")]),
        (
            ["Step 1", "Step 2"],
            "de",
            ["Nr. 1", "Nr. 2"],
            [("Step 1", "Nr. 1"), ("Step 2", "Nr. 2")],
        ),
        (["Open the lid", "Wait"], "ja", ["開く"], [("Open the lid", "開く")]),
    ],
)
def test_a_list_is_one_unit_only_if_it_is_a_plural(english, language, translation, expected):
    write({"en.json": {"k": english}, f"{language}.json": {"k": translation}})
    assert pairs(read(path=JSON), language) == expected


def test_a_plural_with_an_empty_form_is_left_out():
    english = {"one": "day", "other": "days"}
    german = {"one": "", "other": "Tage"}
    write({
        "list/en.json": {"a": "Yes", "b": ["%d day", "%d days"]},
        "list/de.json": {"a": "Ja", "b": ["", "%d Tage"]},
        "rows/en.json": [{"id": "a", "text": "Yes"}, {"id": "b", "text": english}],
        "rows/de.json": [{"id": "a", "text": "Ja"}, {"id": "b", "text": german}],
        "wide.json": {"a": {"en": "Yes", "de": "Ja"}, "b": {"en": english, "de": german}},
    })  # fmt: skip
    for path in (f"list/{JSON}", f"rows/{JSON}", "wide.json"):
        corpus = read(path=path)
        assert (texts(corpus)["de"], dropped(corpus, "partly")) == (["Ja"], {"de": 1}), path


def test_mediawikis_notes_for_translators_are_no_language():
    trees = {"en": {"k": "Yes"}, "de": {"k": "Ja"}, "qqq": {"k": "The label of a button"}}
    write({f"i18n/{tag}.json": tree for tag, tree in trees.items()} | {"all.json": trees})
    for path in (f"i18n/{JSON}", "all.json"):
        corpus = read(path=path)
        assert texts(corpus) == {"en": ["Yes"], "de": ["Ja"]}
        assert dropped(corpus, "notes for translators") == {"qqq": 1}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("$1 {{PLURAL:$1|файл|файла|файлов}}", ("$1 файлов", 2)),
        ("{{plural:$1|a page|[[All|$1 pages]]|0=none}}", ("[[All|$1 pages]]", 2)),
        ("{{GENDER:$2|a|{{PLURAL:$1|b|c on {{SITENAME}}}}}}", ("c on {{SITENAME}}", 2)),
        ("{{Template|a|b}} {{PLURAL:$1|open", ("{{Template|a|b}} {{PLURAL:$1|open", 0)),
    ],
)
def test_a_mediawiki_plural_counts_once(message, expected):
    assert general_form(message) == expected


@given(st.lists(st.text('a/*"\\,]}\n', max_size=6), min_size=1, max_size=4))
def test_comments_and_trailing_commas_go_and_strings_stay(strings):
    items = "".join(f'{json.dumps(text)} /* "a, */, // b" ]\n' for text in strings)
    assert json.loads(json_text.strip_comments(f"// c\n[{items}]")) == strings


@pytest.mark.parametrize("text", ['{/* a\nb */ "k": }', '{"k": "v"}\n/* not closed'])
def test_an_error_after_a_comment_has_the_right_line(text):
    write({"en.jsonc": text})
    with pytest.raises(UserError, match="en.jsonc, line 2"):
        read(path="{language}.jsonc")


def catalogue(charset, text):
    header = f'# {text}\nmsgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\n"\n'
    return f'{header}\nmsgid "Table"\nmsgstr "{text}"\n'


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("KOI8-R", "koi8-r", "Таблица"),
        ("Shift_JIS", "shift_jis", "表"),  # its second byte is a backslash
        ("CHARSET", "utf-8", "表"),
        ("ASCII", "utf-8", "表"),
        ("ISO-8859-1", "utf-8-sig", "é"),
        ("ISO-8859-1", "utf-16", "é"),
    ],
)
def test_a_catalogue_is_decoded_by_its_bom_or_else_its_header(declared, saved, text):
    write({"xx.po": catalogue(declared, text).replace("\n", "\r\n").encode(saved)})
    assert texts(read(path="{language}.po"))["xx"] == [text]


@pytest.mark.parametrize(
    ("declared", "saved", "message"),
    [
        ("UTF-8", "latin-1", "fr.po is not UTF-8: bad byte at offset 2"),
        ("ISO-8859-1", "utf-8", "fr.po looks like UTF-8"),
        ("Klingon", "latin-1", "fr.po: 'Klingon' is not a text encoding"),
    ],
)
def test_a_wrong_charset_in_the_header_is_refused(declared, saved, message):
    write({"fr.po": catalogue(declared, "été").encode(saved)})
    with pytest.raises(UserError, match=f"{message}. Correct the charset in its header"):
        read(path="{language}.po")


def xliff(*targets, on_file='source-language="en"'):
    body = "".join(
        f'<trans-unit id="k{number}"><source xml:lang="en">Text {number}</source>{target}'
        "</trans-unit>"
        for number, target in enumerate(targets)
    )
    return f"<xliff><file {on_file}><body>{body}</body></file></xliff>"


def test_rejected_translations_in_both_versions_of_xliff():
    marks = ['state-qualifier="rejected-spelling"', 'state="x-rejected"', 'state="final"']
    targets = (f'<target xml:lang="de" {mark}>Ja</target>' for mark in marks)
    units_2 = "".join(
        f'<unit id="{state}"><segment state="translated" subState="tool:{state}">'
        "<source>Yes</source><target>Ja</target></segment></unit>"
        for state in ("rejected", "accepted")
    )
    write({
        "1.xlf": xliff(*targets),
        "2.xlf": f'<xliff srcLang="en" trgLang="de"><file>{units_2}</file></xliff>',
    })  # fmt: skip
    for path, rejected in (("1.xlf", 2), ("2.xlf", 1)):
        corpus = read(path=path)
        assert (texts(corpus)["de"], dropped(corpus, "rejected")) == (["Ja"], {"de": rejected})


def test_each_xliff_target_may_name_its_language():
    target = '<target xml:lang="{}">{}</target>'.format
    write({"a.xlf": xliff("", target("de", "Ja"), "", target("fr", "Oui"), on_file="")})
    corpus = read(path="a.xlf")
    assert pairs(corpus, "de") + pairs(corpus, "fr") == [("Text 1", "Ja"), ("Text 3", "Oui")]

    declared = 'source-language="en" target-language="de"'
    targets = target("de-DE", "Ja"), target("en", "Nein"), target("fr", "Oui")
    write({"a.xlf": xliff(*targets, on_file=declared)})
    found = texts(read(path="a.xlf"))
    assert (found["de"], found["fr"]) == (["Ja", "Nein"], ["Oui"])


def test_two_memories_that_translate_a_text_differently_give_two_units():
    shutil.copytree(FOLDERS / "tmx-two-files", ".", dirs_exist_ok=True)
    shutil.copy("b.tmx", "copy.tmx")
    corpus = read(path="*.tmx")
    assert pairs(corpus, "de") == [("Open", "Öffnen"), ("Open", "Offen")]
    assert dropped(corpus, "word for word") == {"de": 1}


def test_a_memory_with_a_unit_for_each_language_pair():
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(
        f"<tu>{variant('en', 'Open')}{variant(*translation)}</tu>"
        for translation in (("fr", ""), ("de", "Öffnen"), ("fr", "Ouvrir"))
    )
    write({"m.tmx": f"<tmx><body>{body}</body></tmx>"})
    found = texts(read(path="m.tmx", common_units=True))
    assert found == {"en": ["Open"], "de": ["Öffnen"], "fr": ["Ouvrir"]}
