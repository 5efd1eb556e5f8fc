"""The questions, the grading and the statistics of `almanac formats --ask`."""

import random
import re
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac.core.errors import UserError
from token_almanac.formats.base import as_text, compact
from token_almanac.formats.registry import FORMATS
from token_almanac.studies.comprehension import intervals
from token_almanac.studies.comprehension.grading import Grader
from token_almanac.studies.comprehension.question_file import load_questions
from token_almanac.studies.comprehension.questions import Question, generate
from token_almanac.studies.comprehension.replies import Reply

PEOPLE = [
    dict(zip(("id", "name", "city", "code", "pay", "since", "active"), row, strict=True))
    for row in [
        (1, "Ann", "Oslo", "NO", 3750, "2019-03-01", True),
        (2, "Bo", "New York", "US", Decimal("41.5"), "2020-11-22", False),
        (3, "Cy", "York", "IS", -12, "2021-06-30", True),
        (4, "Di", "東京", "IN", 900, "2022-01-05", True),
    ]
]


def verdict(question, answer, text, kind="own", data=PEOPLE, finish="stop", **reply):
    return Grader(data).grade(Question(kind, question, answer), Reply(text, finish, **reply))[0]


CITY, PAY = "What is the city of Ann?", "What is the pay where the id is 1?"
CASES = [  # a question, its answer, right replies, wrong replies
    (
        *(CITY, "Oslo"),
        ["OSLO", "**Oslo**.", "Ann lives in oslo.", "Oslo, not York", '{"city": "Oslo"}']
        + ["<think>York or Oslo?</think>Oslo", "York is Cy's, so the answer is: Oslo"],
        ["York", "Oslo or York", "Oslo or Paris", "Oslo, York", "It is not Oslo.", "Osloite"]
        + ["1,Ann,Oslo,NO,3750,2019-03-01,true", compact(PEOPLE[0]), "Oslo,NO", "I don't know"],
    ),
    ("Where is Cy?", "York", ["It is York."], ["New York", "Cy is in New York."]),
    ("Where is Bo?", "New York", ["Bo is in new  york"], ["York"]),
    ("Where is Di?", "東京", ["答えは東京です。"], ["京都"]),
    ("What is Cy's code?", "IS", ["is", "The code is IS."], ["The code is US.", "It is unknown"]),
    ("What is Bo's code?", "US", ["The code in the data is us."], ["The code is IN."]),
    ("What is Ann's code?", "NO", ["NO", "Her code is NO."], ["There is no such record.", "false"]),
    (
        *(PAY, 3750),
        ["3,750", "$3750.00", "For id 1 the pay is 3750.", "3750kr", "3.75e3"],
        ["37500", "3750.5", "-3750", "13750", "3750 or 3751", "3750, 900", "Either 12 and 3750"],
    ),
    ("What is Bo's pay?", "41.5", ["41.50", "It's 41.5."], ["41", "41.55", "1.41.5"]),
    ("What is Ann's pay?", "3,750", ["3750"], ["3", "750"]),
    (
        "Is it active where “paid” is “false”?",
        True,
        ["Where paid is false, it is true."],
        ["false"],
    ),
    ("What is Cy's pay?", -12, ["−12", "It is -12."], ["12"]),
    ("Since when is Bo here?", "2020-11-22", ["Since November 22, 2020."], ["2020-11-23", "2020"]),
    (
        *("Is Bo active?", False),
        ["No.", "FALSE", "No, he isn't.", "The value is false", "That is not true."],
        [
            "Yes",
            "true or false",
            "There is no such person",
            "2,Bo,New York,US,41.5,2020-11-22,false",
        ],
    ),
    (
        *("Who earns more, Ann or Di?", "Ann"),
        ["Ann", "Ann earns more than Di."],
        ["Di earns more than Ann.", "Ann or Di", "Ann and Di", "Who earns more, Ann or Di?"],
    ),
    (
        *("How many are active?", 3),
        ["Three.", "3 of the 4 records", "There are 3: Ann, Cy and Di.", "3 out of 4"],
        ["2 of 3", "3 or 4", "four", "1, 2, 3"],
    ),
]


@pytest.mark.parametrize(("question", "answer", "right", "wrong"), CASES)
def test_grading(question, answer, right, wrong):
    found = {text: verdict(question, answer, text) for text in [*right, *wrong]}
    assert found == dict.fromkeys(right, "correct") | dict.fromkeys(wrong, "wrong")


@pytest.mark.parametrize("name", FORMATS)
def test_an_echo_in_any_format_is_wrong(name):
    narrow = [{"name": each["name"], "city": each["city"]} for each in PEOPLE]
    for data, question, answer in [(PEOPLE, PAY, 3750), (narrow, CITY, "Oslo")]:
        for echoed in (data[:1], data):
            text = FORMATS[name].write({"rows": echoed} if name == "toml" else echoed)
            assert verdict(question, answer, text, data=data) == "wrong", text


def test_replies_without_an_answer_are_neither_correct_nor_wrong():
    assert verdict(CITY, "Oslo", "Oslo", finish="length") == "cut_off"
    assert verdict(CITY, "Oslo", "", finish="content_filter") == "refused"
    assert verdict(CITY, "Oslo", "I’m sorry, but I can’t help with that.") == "refused"
    assert verdict(CITY, "Oslo", "I cannot find Ann in the data.") == "wrong"
    assert verdict(CITY, "Oslo", " ") == verdict(CITY, "Oslo", "", error="HTTP 500") == "failed"


@pytest.mark.parametrize(
    ("finish", "expected"),
    [("STOP", "correct"), ("end_turn", "correct"), ("eos", "correct"), ("model_length", "cut_off")]
    + [("error", "failed"), ("abort", "failed"), ("tool_calls", "failed"), ("", "failed")],
)
def test_only_a_reply_that_ended_normally_is_graded(finish, expected):
    assert verdict(CITY, "Oslo", "Oslo", finish=finish) == expected


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("[THINK]", "[/THINK]"), ("<thought>", "</thought>"), ("<Thinking>", "</Thinking>")]
    + [("◁think▷", "◁/think▷"), ("<|channel|>analysis", "<|channel|>final<|message|>")],
)
def test_reasoning_is_not_graded(opening, closing):
    assert verdict(CITY, "Oslo", f"\n{opening}York or Oslo?{closing}\nOslo") == "correct"
    assert verdict(CITY, "Oslo", f"{opening}It is Oslo.{closing}York") == "wrong"
    assert verdict(CITY, "Oslo", f"{opening}It is Oslo.") == "failed"


def test_an_xml_field_is_not_taken_for_reasoning():
    assert verdict(CITY, "Oslo", "York or Oslo?</think>Oslo") == "correct"
    echo = "<record><code>NO</code><thought>Ann</thought><city>Oslo</city></record>"
    assert verdict(CITY, "Oslo", echo) == "wrong"


@given(st.text(max_size=40))
def test_any_reply_gets_a_verdict(text):
    assert verdict("What is Bo's pay?", 3750, f"So: {text} 3750 or 1") == "wrong"


def orders(count):
    rng = random.Random(1)
    return [
        {
            "order": f"A{number:03}",
            "total": rng.randrange(100, 160),
            "state": rng.choice(["open", "paid", None]),
            "ship": {"city": rng.choice(["Oslo", "Lima", "Pune"]), "box": [rng.randrange(9), 70]},
        }
        for number in range(count)
    ]


def solve(text, records):
    """Return every answer that the question's words allow."""

    def get(record, words):
        for step in reversed(re.findall(r"“(.*?)”|(first|second) item", words)):
            record = record[step[0] or ("first", "second").index(step[1])]
        return record

    if found := re.fullmatch(r"In how many records.*? is (the .*) “(.*)”\?", text):
        return [sum(as_text(get(record, found[1])) == found[2] for record in records)]
    wanted, field, value = re.fullmatch(
        r"What is (.*) of the record.*? where (.*) is (.*)\?", text
    ).groups()
    if value in ("highest", "lowest"):
        value = (max if value == "highest" else min)(get(record, field) for record in records)
    value = str(value).strip("“”")
    return [get(record, wanted) for record in records if as_text(get(record, field)) == value]


@pytest.mark.parametrize("wrapped", [False, True])
def test_each_question_has_one_answer_and_it_is_the_one_given(wrapped):
    data = {"page": 1, "orders": orders(60)} if wrapped else orders(60)
    samples = generate(data, 120, [5, 15, 40], 0, "orders")
    assert Counter(sample.size for sample in samples) == {5: 8, 15: 8, 40: 8}
    kinds = {question.kind for sample in samples for question in sample.questions}
    assert kinds == {"lookup", "find", "count", "compare", "nested"}
    for sample in samples:
        records = sample.value["orders"] if wrapped else sample.value
        grader = Grader(sample.value)
        for question in sample.questions:
            assert solve(question.text, records) == [question.answer]
            assert not {*question.text} & {*'.[]{}"/'}
            assert (
                grader.grade(question, Reply(f"It is {question.answer}.", "stop"))[0] == "correct"
            )
            assert grader.grade(question, Reply(question.text, "stop"))[0] == "wrong"


def test_the_seed_decides_and_more_questions_keep_the_earlier_ones():
    few, many = (generate(orders(60), count, [5, 15], 0, "") for count in (20, 60))
    assert many[:4] == few != generate(orders(60), 20, [5, 15], 1, "")


def test_small_and_unusual_data(capsys):
    assert {sample.size for sample in generate(PEOPLE, 40, [5, 15], 0, "")} == {2, 4}
    settings = {"port": 80, "tls": {"version": "1.3"}}
    asked = {q.text: q.answer for s in generate(settings, 50, [5], 0, "f") for q in s.questions}
    assert asked == {"What is the “port”?": 80, "What is the “version” of the “tls”?": "1.3"}
    assert "f allows only" in capsys.readouterr().err
    for data in ([], [1, 2, 3], "text", [{"a": 1}, {"a": 1}]):
        with pytest.raises(UserError, match="gives no question"):
            generate(data, 10, [5], 0, "f")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '\ufeff{"question": "Who?", "answer": "Bo"}\r\n\r\n'),
        ("q.json", '[\n{"Question": "Who?", "Answer": " Bo "}\n]'),
        ("q.csv", "question;answer\nWho?;Bo\n"),
    ],
)
def test_own_questions_as_users_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert load_questions(tmp_path / name) == [Question("own", "Who?", "Bo")]


def test_independent_questions_give_tangos_interval():
    # With no disagreement it is z² / (n + z²).
    none = intervals.paired_difference([[0] * 100], clustered=False)
    assert (none.low, none.high) == pytest.approx((-0.03699, 0.03699), abs=1e-5)
    some = intervals.paired_difference([[1] * 20 + [-1] * 40 + [0] * 100], clustered=False)
    for limit in (
        some.low,
        some.high,
    ):  # the score statistic, with the likelihood maximised by search
        shares = [step / 20000 for step in range(1, 20000)]
        allowed = [q for q in shares if q + limit > 0 and 2 * q + limit < 1]
        best = max(allowed, key=lambda q: (q + limit) ** 20 * q**40 * (1 - 2 * q - limit) ** 100)
        score = (-20 - 160 * limit) / (160 * (2 * best + limit * (1 - limit))) ** 0.5
        assert abs(score) == pytest.approx(1.96, abs=0.002)


def simulated(rng, samples, gain, loss, spoilt):
    """Simulate outcomes. A share `spoilt` of the samples lose every question."""
    return [
        [-1] * 5
        if rng.random() < spoilt
        else rng.choices([1, -1, 0], [gain, loss, 1 - gain - loss], k=5)
        for _ in range(samples)
    ]


@pytest.mark.parametrize(
    ("samples", "gain", "loss", "spoilt"),
    [(24, 0.1, 0.1, 0), (24, 0, 0.03, 0), (24, 0.05, 0.05, 0.2), (24, 0, 0, 0.08)]
    + [(8, 0.1, 0.1, 0.3), (100, 0.01, 0.01, 0.03), (100, 0.2, 0.15, 0.1)],
)
def test_the_interval_covers_the_truth(samples, gain, loss, spoilt):
    rng, truth = random.Random(0), (1 - spoilt) * (gain - loss) - spoilt
    runs = [simulated(rng, samples, gain, loss, spoilt) for _ in range(600)]
    found = [intervals.paired_difference(run, clustered=True) for run in runs]
    assert sum(each.low <= truth <= each.high for each in found) / 600 >= 0.93
    assert sum(each.low > truth for each in found) / 600 <= 0.04  # the side that recommends
    if spoilt >= 0.2:  # and it would not, if it took the questions for independent
        naive = [intervals.paired_difference(run, clustered=False) for run in runs]
        assert sum(each.low <= truth <= each.high for each in naive) / 600 < 0.85


@pytest.mark.parametrize("share", [0, 0.02, 0.08])
def test_the_number_of_questions_that_is_named_is_mostly_enough(share):
    rng, enough = random.Random(0), 0
    for _ in range(60):
        pilot = intervals.paired_difference(simulated(rng, 24, share, share, 0), clustered=True)
        samples = pilot.questions_for(0.03) // 5
        enough += (
            intervals.paired_difference(simulated(rng, samples, share, share, 0), True).low > -0.03
        )
    assert enough >= 42
