"""The same messages, in every format and in any layout, give one premium."""

import csv
import io
import json
import tempfile
from contextlib import chdir
from xml.sax.saxutils import escape, quoteattr

import openpyxl
import pyarrow
import pyarrow.parquet
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support.corpora import read, units, write

WORDS = {
    "en": ["Save", "the file", "{name}", "R&D", '"now"', "<b>", "it's", "a\\b", "50%", "no,"],
    "ru": ["Файл", "сохранён", "{name}", "«да»", "&", "</b>", "ёж;", "№5", "\\", "']]>"],
}
KINDS = (
    "po",
    "json",
    "yaml",
    "xliff_1",
    "xliff_2",
    "tmx",
    "csv",
    "tsv",
    "jsonl",
    "xlsx",
    "parquet",
    "lines",
)


def sentences(language):
    return st.lists(st.sampled_from(WORDS[language]), min_size=1, max_size=6).map(" ".join)


class Writer:
    """Writes rows of key, English and Russian. A format's method returns its files and glob."""

    def __init__(self, rows, random):
        self.rows, self.random = rows, random

    def pick(self, *choices):
        return self.random.choice(choices)

    def saved(self, text):
        text = text.replace("\n", self.pick("\n", "\r\n"))
        return text.encode(self.pick("utf-8", "utf-8-sig", "utf-16"))

    def by_language(self, suffix, dump):
        files = {
            f"{tag}.{suffix}": self.saved(dump(tag, {row[0]: row[column] for row in self.rows}))
            for column, tag in enumerate(WORDS, 1)
        }
        return files, f"{{language}}.{suffix}"

    def po_string(self, text):
        spelled = (
            self.pick(
                json.dumps(c, ensure_ascii=False)[1:-1], "".join(f"\\{b:03o}" for b in c.encode())
            )
            + self.pick("", "", "", '" "', '"\n"')
            for c in text
        )
        return f'"{"".join(spelled)}"'

    def po(self):
        entries = (
            f'#: app.py:1\nmsgctxt "{key}"\n'
            f"msgid {self.po_string(en)}\nmsgstr {self.po_string(ru)}\n"
            for key, en, ru in self.rows
        )
        return {"ru.po": self.saved(self.pick("", "\n").join(entries))}, "{language}.po"

    def json(self):
        field = self.pick(None, "message", "translation")

        def dump(_, tree):
            if field:
                tree = {key: {field: text, "description": "A note"} for key, text in tree.items()}
            return json.dumps(tree, indent=self.pick(None, 2), ensure_ascii=self.pick(True, False))

        return self.by_language("json", dump)

    def yaml(self):
        def dump(tag, tree):
            tree, style = self.pick(tree, {tag: tree}), self.pick(None, '"', "'", ">")
            return yaml.dump(tree, allow_unicode=True, width=12, default_style=style)

        return self.by_language("yml", dump)

    def xml_text(self, text, placeholder, wraps=True):
        words = (
            self.pick(*placeholder) if word == "{name}" else escape(word)
            for word in text.split(" ")
        )
        edge = self.pick("", "\n    ") if wraps else ""
        return edge + (self.pick(" ", "\n\t") if wraps else " ").join(words) + edge

    def xliff_1(self):
        name = ("{name}", "<ph>{name}</ph>", f"<x equiv-text={quoteattr('{name}')}/>")
        marks = self.pick("{}", '<mrk mtype="seg" mid="1">{}</mrk>', "<g>{}</g>")
        body = "\n".join(
            self.pick("{}", "<group>{}</group>").format(
                f'<trans-unit id="{key}"><source>{self.xml_text(en, name)}</source>\n'
                f"<target>{marks.format(self.xml_text(ru, name))}</target>"
                "<note>x</note></trans-unit>"
            )
            for key, en, ru in self.rows
        )
        head = '<xliff><file source-language="en-US" target-language="ru"><body>'
        return {"m.xlf": self.saved(f"{head}{body}</body></file></xliff>")}, "m.xlf"

    def xliff_2(self):
        name = ("{name}", '<ph dataRef="d"/>', '<ph disp="{name}"/>')
        body = "\n".join(
            f'<unit id="{key}"><originalData><data id="d">{{name}}</data></originalData><segment>'
            f"<source>{self.xml_text(en, name)}</source>\n"
            f"<target>{self.xml_text(ru, name)}</target></segment></unit>"
            for key, en, ru in self.rows
        )
        text = f'<xliff xmlns="urn:x" srcLang="en" trgLang="ru"><file>{body}</file></xliff>'
        return {"m.xliff": self.saved(text)}, "m.xliff"

    def tmx(self):
        def variant(tag, text):
            text = self.xml_text(text, ("{name}", "<ph>{name}</ph>"), wraps=False)
            text = self.pick("{}", "\n  {}\n").format(text)
            return f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>\n'

        body = "".join(
            f"<tu>{variant('EN', en)}{variant('ru', ru)}</tu>" for _, en, ru in self.rows
        )
        encoding = self.pick("UTF-8", "UTF-16", "windows-1251", "KOI8-R", "EUC-JP")
        text = f'<?xml version="1.0" encoding="{encoding}"?><tmx><body>{body}</body></tmx>'
        return {"m.tmx": text.encode(encoding, "xmlcharrefreplace")}, "m.tmx"

    def table(self):
        long = [(row[0], tag, row[n]) for row in self.rows for n, tag in enumerate(WORDS, 1)]
        return self.pick([("key", "en", "ru"), *self.rows], [("unit", "language", "text"), *long])

    def csv(self, suffix="csv"):
        stream, delimiter = io.StringIO(), self.pick(",", ";") if suffix == "csv" else "\t"
        csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(self.table())
        return {f"m.{suffix}": self.saved(stream.getvalue())}, f"m.{suffix}"

    def tsv(self):
        return self.csv("tsv")

    def records(self):
        header, *rows = self.table()
        return [dict(zip(header, row, strict=True)) for row in rows]

    def jsonl(self):
        return {"m.jsonl": self.saved("\n".join(map(json.dumps, self.records())))}, "m.jsonl"

    def xlsx(self):
        book, stream = openpyxl.Workbook(), io.BytesIO()
        for row in self.table():
            book.active.append(row)
        book.save(stream)
        return {"m.xlsx": stream.getvalue()}, "m.xlsx"

    def parquet(self):
        stream = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(self.records()), stream)
        return {"m.parquet": stream.getvalue()}, "m.parquet"

    def lines(self):
        return self.by_language(
            "txt", lambda _, tree: "\n".join(tree.values()) + self.pick("", "\n")
        )


@settings(max_examples=30)
@given(
    st.lists(st.tuples(sentences("en"), sentences("ru")), min_size=1, max_size=5),
    st.randoms(use_true_random=True),
)
def test_every_format_gives_one_premium(tokenizer, messages, random):
    messages = [("Open the file", "Откройте файл"), *messages]
    count = tokenizer("o200k_base").count
    expected = sum(count(ru) for _, ru in messages) / sum(count(en) for en, _ in messages)
    writer = Writer([(f"key{n}", *pair) for n, pair in enumerate(messages)], random)
    for kind in KINDS:
        files, path = getattr(writer, kind)()
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write(files)
            found = units(read(path=path, **({"format": kind} if kind == "lines" else {})))
        pairs = [(found["en"][unit], text) for unit, text in found["ru"].items()]
        assert pairs == messages, (kind, files)
        assert (
            sum(map(count, found["ru"].values())) / sum(map(count, found["en"].values()))
            == expected
        )
