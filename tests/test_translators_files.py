"""Files as translation tools write them, and as Windows saves them again."""

import gettext
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.corpora import dropped, read, texts, units, write
from token_almanac import UserError
from token_almanac.core.parsers import po, xml_tree

pytestmark = pytest.mark.usefixtures("here")
FILES = Path(__file__).parent / "data" / "translations"
# The units, and tiktoken's counts of the translation and the source on o200k_base.
COUNTS = {
    "json-message-objects": (3, 18, 11),
    "json-plural-without-other": (2, 10, 7),
    "po-unreachable-plural": (2, 11, 5),
    "tmx-shift-jis": (1, 7, 5),
    "xliff-angular-icu": (2, 13, 10),
    "xliff-apple-plurals": (2, 12, 5),
    "xliff-cat-suffix": (1, 7, 4),
    "xliff-empty-segments": (1, 7, 4),
    "xliff-gettext-header": (2, 13, 6),
    "xliff-indentation": (2, 15, 11),
    "xliff2-original-data": (1, 7, 7),
}
SAVED = {
    "as it is": None,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def pairs(corpus, language):
    found = units(corpus)
    return [(found["en"][unit], text) for unit, text in found[language].items()]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("case", COUNTS)
def test_a_tools_file(case, saved, tokenizer, capsys):
    for file in (FILES / case).iterdir():
        data = file.read_bytes()
        if SAVED[saved]:  # which leaves an XML declaration as it was
            data = SAVED[saved](data.decode("shift_jis" if "jis" in case else "utf-8"))
        write({file.name: data})
    corpus = read(path="{language}.json" if "json" in case else file.name)
    (language,) = corpus.texts.keys() - {"en"}
    sources, targets = zip(*pairs(corpus, language), strict=True)
    count = tokenizer("o200k_base").count
    assert (len(targets), sum(map(count, targets)), sum(map(count, sources))) == COUNTS[case]
    assert "Look at" not in capsys.readouterr().err


def xliff(body, language="de", attributes=""):
    """Wrap units in a document whose second <file> has one valid unit, Yes and Ja."""
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" xmlns:sdl="sdl">'
        f'<file original="a" source-language="en" target-language="{language}" {attributes}>'
        f"<body>{body}</body></file>"
        f'<file original="b" source-language="en" target-language="{language}">'
        f"<body>{unit('Yes', 'Ja')}</body></file></xliff>"
    )


def unit(source, target, on_unit="", on_target="", after="", key="k"):
    return (
        f'<trans-unit id="{key}" {on_unit}><source>{source}</source>'
        f"<target {on_target}>{target}</target>{after}</trans-unit>"
    )


def trados(attributes):
    return {"after": f'<sdl:seg-defs><sdl:seg id="1" {attributes}/></sdl:seg-defs>'}


MATCH = 'state-qualifier="fuzzy-match"'


@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ({"on_target": 'state="needs-l10n"'}, "untranslated"),
        ({"on_target": f'state="needs-review-translation" {MATCH}'}, "fuzzy"),
        ({"on_unit": 'approved="no"', "on_target": MATCH}, "fuzzy"),
        ({"on_unit": 'approved="no"', "on_target": 'state="needs-review-translation"'}, "fuzzy"),
        ({"on_unit": 'approved="yes"', "on_target": MATCH}, None),
        ({"on_target": f'state="final" {MATCH}'}, None),
        ({"on_target": 'state="needs-review-translation"'}, None),
        ({"after": "<alt-trans><target>Anders</target></alt-trans>"}, None),
        (trados('conf="Draft" origin="tm" percent="75"'), "fuzzy"),
        (trados('origin="source"'), "untranslated"),
        (trados('conf="RejectedTranslation"'), "rejected"),
        (trados('conf="Translated" origin="tm" percent="75"'), None),
        (trados('conf="Draft" origin="mt"'), None),
        ({"on_unit": 'mq:status="PreTranslated" mq:percent="80"'}, "fuzzy"),
        ({"on_unit": 'mq:status="PreTranslated" mq:percent="101"'}, None),
        ({"on_unit": 'mq:status="NotStarted"'}, "untranslated"),
    ],
)
def test_a_units_state(marks, reason):
    write({"m.mqxliff": xliff(unit("No", "Nein", **marks))})
    corpus = read(path="m.mqxliff")
    assert texts(corpus)["de"] == (["Ja"] if reason else ["Nein", "Ja"])
    assert dropped(corpus, reason or "") == ({"de": 1} if reason else {})


def test_translate_is_inherited_from_the_file():
    body = unit("No", "Nein") + unit("Or", "Oder", 'translate="yes"', key="o")
    write({"m.xlf": xliff(body, attributes='translate="no"')})
    corpus = read(path="m.xlf")
    assert (texts(corpus)["de"], dropped(corpus, "not to be")) == (["Oder", "Ja"], {"de": 1})


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("\n  Eins <g>\n  zwei</g>\n  drei  vier\n", "Eins zwei drei  vier"),
        ('Eins<x equiv-text="&#10;"/>zwei<!-- a note --> ', "Eins\nzwei "),
        ('<mrk mtype="x-sdl-deleted">Alt</mrk><mrk mtype="x-sdl-added">Neu</mrk>', "Neu"),
        ('<mrk mtype="x-mq-tc" mq:tctype="del">Alt</mrk>Neu', "Neu"),
        ('<ph>&lt;mq:rxt displaytext="n" val="&amp;lt;br&amp;gt;" /&gt;</ph>Neu', "<br>Neu"),
        ('<bpt ctype="bold">{}</bpt>Fett<ept>{}</ept> <ph>{}</ph>', "Fett {}"),
        (
            '<ph>&lt;img alt="<sub>Bild</sub>"&gt;</ph><![CDATA[ & mehr]]>',
            '<img alt="Bild"> & mehr',
        ),
    ],
)
def test_inline_markup(target, text):
    write({"m.xlf": xliff(unit("Text", target))})
    assert texts(read(path="m.xlf"))["de"][0] == text


def test_a_targets_bare_tag_stands_for_what_the_sources_does():
    source = 'Hi <x id="N" equiv-text="{{name}}"/> <ph id="1">%s</ph><ph id="2">.</ph>'
    target = '<ph id="1"/> <x id="N"/><x id="new"/><ph id="2">!</ph>'
    write({"1.xlf": xliff(unit(source, target))})
    assert pairs(read(path="1.xlf"), "de")[0] == ("Hi {{name}} %s.", "%s {{name}}!")
    write({"2.xlf": """<xliff srcLang="en" trgLang="de"><file id="f"><unit id="a"><segment>
      <source><pc id="0" dispStart="[b]" dispEnd="[/b]">Hi <ph id="1" disp="%s"/></pc></source>
      <target><pc id="0">Hallo <ph id="1"/></pc></target>
      </segment></unit></file></xliff>"""})  # fmt: skip
    assert pairs(read(path="2.xlf"), "de") == [("[b]Hi %s[/b]", "[b]Hallo %s[/b]")]


def test_preserved_space_is_text():
    write({"m.xlf": xliff(unit("a\n b\n", "c\n d\n"), attributes='xml:space="preserve"')})
    assert pairs(read(path="m.xlf"), "de")[0] == ("a\n b\n", "c\n d\n")


def test_xliff_2_codes_order_and_missing_segments():
    write({"m.xlf": """<xliff srcLang="en" trgLang="de"><file id="f">
      <unit id="a"><originalData><data id="o">[b]</data><data id="c">[/b]</data></originalData>
        <segment><source>A</source><target order="2">
          <pc dataRefStart="o" dataRefEnd="c">Y</pc><cp hex="0007"/></target></segment>
        <segment><source>B<ph equiv="ICU" disp="{n, plural, other {Bs}}"/></source>
          <target order="1"><sc equiv="*"/>X</target></segment></unit>
      <unit id="b"><segment><source>C</source><target>Z</target></segment>
        <segment><source>D</source></segment></unit></file></xliff>"""})  # fmt: skip
    corpus = read(path="m.xlf")
    assert pairs(corpus, "de") == [("AB", "*X [b]Y[/b]\a")]
    assert dropped(corpus, "partly") == {"de": 1}


def test_a_plural_of_xliff_2_2_counts_once():
    write({"m.xlf": """<xliff xmlns:p="urn:oasis:names:tc:xliff:pgs:1.0" srcLang="en" trgLang="de">
      <file><unit id="a" p:switch="plural:n">
        <segment p:case="one"><source>day</source><target>Tag</target></segment>
        <segment p:case="other"><source>days</source><target>Tage</target></segment>
      </unit></file></xliff>"""})  # fmt: skip
    corpus = read(path="m.xlf")
    assert (pairs(corpus, "de"), dropped(corpus, "plural")) == ([("days", "Tage")], {"de": 1})


def test_xcodes_variations_count_once():
    rows = {
        "/n:dict/NSStringLocalizedFormatKey:dict/:string": ("%#@v@", "%#@v@"),
        "/n:dict/v:dict/one:dict/:string": ("%d day", "%d день"),
        "/n:dict/v:dict/few:dict/:string": ("%d days", "%d дня"),
        "/n:dict/v:dict/many:dict/:string": ("%d days", "%d дней"),
        "/n:dict/v:dict/other:dict/:string": ("%d days", ""),
        "tap|==|device.mac": ("Click", "Щёлкните"),
        "tap|==|device.other": ("Tap", "Коснитесь"),
        "half|==|plural.one": ("%d hour", ""),
        "half|==|plural.other": ("%d hours", "%d часа"),
    }
    write({"m.xlf": xliff("".join(unit(*row, key=key) for key, row in rows.items()), "ru")})
    corpus = read(path="m.xlf")
    assert pairs(corpus, "ru")[:-1] == [("%d days", "%d дней"), ("Tap", "Коснитесь")]
    assert dropped(corpus, "partly") == {"ru": 1}


LATVIAN = "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);"


def plural(*forms, header=""):
    lines = "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    return (
        f'msgid ""\nmsgstr "{header}\\n"\n\nmsgid "Yes"\nmsgstr "Jā"\n\n'
        f'msgid "day"\nmsgid_plural "days"\n{lines}'
    )


@pytest.mark.parametrize(
    ("header", "counted"),
    [(LATVIAN, "dienas"), ("Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;", "dienu")],
)
def test_the_form_for_a_hundred_counts_or_else_the_last(header, counted):
    forms = ("diena", "dienas", "dienu")
    group = "".join(
        unit("days" if index else "day", form, key=f"1[{index}]")
        for index, form in enumerate(forms)
    )
    head = unit("", header.replace("&", "&amp;"), 'restype="x-gettext-domain-header"')
    write({
        "lv.po": plural(*forms, header=header),
        "lv.xlf": xliff(f'{head}<group restype="x-gettext-plurals">{group}</group>', "lv"),
    })  # fmt: skip
    for path in ("{language}.po", "lv.xlf"):
        assert ("days", counted) in pairs(read(path=path), "lv")


def test_a_plural_with_a_gap_is_left_out():
    write({"lv.po": plural("", "dienas", "dienu", header=LATVIAN)})
    corpus = read(path="{language}.po")
    assert (texts(corpus)["lv"], dropped(corpus, "partly")) == (["Jā"], {"lv": 1})
    write({"lv.po": plural("a", "b", header="Plural-Forms: nplurals=2; plural=n/0;")})
    with pytest.raises(UserError, match="Plural-Forms"):
        read(path="{language}.po")


def test_linguis_explicit_ids_are_not_english():
    catalogue = 'msgid "Yes"\nmsgstr "{}"\n\n#. js-lingui-explicit-id\nmsgid "bye"\nmsgstr "{}"\n'
    write({"en.po": catalogue.format("Yes", "See you"), "de.po": catalogue.format("Ja", "Tschüs")})
    assert pairs(read(path="{language}.po"), "de") == [("Yes", "Ja"), ("See you", "Tschüs")]


def test_an_obsolete_entrys_flag_is_its_own():
    text = '#, fuzzy\n#~ msgid "a"\n#~ msgstr "b"\n\n#note\nmsgid"c" msgstr "\\304" "\\253\\x41\\a"'
    catalogue = po.parse(text, "f")
    (entry,) = catalogue.entries
    assert (catalogue.obsolete, entry.fuzzy, entry.forms) == (1, False, {0: "īA\a"})


PARTS = ["z", "é", " ", "#", "\u2028", r"\304\253", r"\x41z", r"\a", r"\tz", r"\"", r"\\", r"\101"]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@settings(max_examples=25)
@given(st.lists(st.sampled_from([*PARTS, '" "', '"\n"', '""', "\\\n"]), max_size=12))
def test_strings_are_read_as_msgfmt_reads_them(parts):
    head = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    write({"m.po": (text := f'{head}msgid "k"\nmsgstr "z{"".join(parts)}"\n')})
    subprocess.run(["msgfmt", "-o", "m.mo", "m.po"], check=True, capture_output=True)
    with open("m.mo", "rb") as compiled:
        expected = gettext.GNUTranslations(compiled).gettext("k")
    assert po.parse(text, "m.po").entries[0].forms == {0: expected}


def test_i18next_3_and_forms_left_empty():
    write({
        "en.json": {"a": "day", "a_plural": "days", "b_one": "hour", "b_other": "hours"},
        "ru.json": {
            "a_0": "день", "a_1": "дня", "a_2": "дней",
            "b_one": "час", "b_few": "часа", "b_many": "часов", "b_other": "",
        },
        "ja.json": {"a": "日", "b_one": "", "b_other": "時間"},
        "de.json": {"a": "Tag", "a_plural": "Tage", "b_one": "Stunde"},
    })  # fmt: skip
    corpus = read(path="{language}.json")
    assert texts(corpus) == {
        "de": ["Tage"],
        "en": ["days", "hours"],
        "ja": ["日", "時間"],
        "ru": ["дней", "часов"],
    }
    assert dropped(corpus, "partly") == {"de": 1}


def test_keys_that_only_sound_like_plurals():
    tree = {"pick_one": "a", "pick_many": "b", "why": {"one": "c", "spam": "d", "other": "e"}}
    write({"en.json": tree, "ru.json": tree})
    assert texts(read(path="{language}.json"))["ru"] == list("abcde")


def test_a_table_of_exported_messages_counts_a_plural_once():
    write({
        "wide.csv": "key,en,de\nday_one,day,Tag\nday_other,days,Tage\n",
        "long.csv": 'key,language,text\nd,en,days\nd,de,"{n, plural, one {Tag} other {Tage}}"\n',
    })  # fmt: skip
    for path in ("wide.csv", "long.csv"):
        assert texts(read(path=path)) == {"en": ["days"], "de": ["Tage"]}


@pytest.mark.parametrize(
    "shape",
    [
        '{"k": {"defaultMessage": "TEXT", "file": "src/a.js", "start": 10, "line": 2}}',
        '{"cart": {"k": {"string": "TEXT", "context": "A title"}}}',
        '{"k": {"translation": "TEXT"}, "old": {"translation": "x", "obsolete": true}}',
    ],
)
def test_only_a_message_objects_text_counts(shape):
    write({"en.json": shape.replace("TEXT", "Yes"), "de.json": shape.replace("TEXT", "Ja")})
    assert texts(read(path="{language}.json")) == {"de": ["Ja"], "en": ["Yes"]}


def test_message_objects_of_an_unknown_kind_get_a_note(capsys):
    write(
        {f"{tag}.json": json.dumps({"k": {"message": tag, "owner": "x"}}) for tag in ("en", "de")}
    )
    read(path="{language}.json")
    assert "add `text: message`" in capsys.readouterr().err


def test_elements_without_units_are_refused(monkeypatch):
    monkeypatch.setattr(xml_tree, "MAX_ELEMENTS", 20)
    row = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
    write({"m.tmx": f"<tmx>{''.join(map(row.format, range(50)))}</tmx>"})
    assert len(texts(read(path="m.tmx"))["en"]) == 50
    write({"m.tmx": f"<tmx>{'<a/>' * 50}</tmx>"})
    with pytest.raises(UserError, match=re.escape("limit of 20 elements")):
        read(path="m.tmx")
