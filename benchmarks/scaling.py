"""Inputs on which time could grow quadratically, each at one size and at ten times that size.

Run with a case's name and a size, this file times that case alone, without start-up or imports.
"""

import sys
import time
from functools import partial

from measure import cost, report

LINEAR = 11  # the target for ten times the input, as in the other groups
LOADS_ONCE = 5  # if each call loaded the tokenizer, ten times the calls would take 10x


def _compare_formats(value):
    from token_almanac import compare_formats, load_tokenizer

    tokenizers = [load_tokenizer("o200k_base")]
    compare_formats({"warm": "up"}, tokenizers)
    return partial(compare_formats, value, tokenizers)


def flat_object(keys):
    return _compare_formats({f"setting_{n}": f"the value of number {n}" for n in range(keys)})


def own_keys(records):
    return _compare_formats([{"id": n, f"key_{n}": n} for n in range(records)])


def long_replies(chars):
    """Grade ten replies that mention values all the way through, and never conclude."""
    from token_almanac.studies.comprehension.grading import Grader
    from token_almanac.studies.comprehension.questions import Question
    from token_almanac.studies.comprehension.replies import Reply

    grader = Grader([{"city": "Oslo", "code": "IS", "pay": n} for n in range(40)])
    question = Question("count", "In how many records is the “city” “Oslo”?", 40)
    sentence = "It is not 12, and one of the 40 is in Oslo. "
    reply = Reply(sentence * (chars // len(sentence)), finish="stop")
    return lambda: [grader.grade(question, reply) for _ in range(10)]


def repeated_splits(calls):
    from token_almanac import split_text

    text = "A short paragraph, which is split again and again. " * 100
    return lambda: [split_text(text, 200) for _ in range(calls)]


# Each case returns the work to time. It is listed with its smaller size and its row's title.
CASES = {
    flat_object: (8_000, "`formats` on one object of {:,} keys"),
    own_keys: (2_000, "`formats` on {:,} records that each have a key of their own"),
    long_replies: (20_000, "Grade ten replies of {:,} characters"),
    repeated_splits: (100, "Call `split_text` {:,} times"),
}


def _cost(case, size):
    process = cost(sys.executable, __file__, case.__name__, size, repeats=1)
    return process._replace(cpu=float(process.out))


def run():
    for case, (size, title) in CASES.items():
        small, large = _cost(case, size), _cost(case, 10 * size)
        target = LOADS_ONCE if case is repeated_splits else LINEAR
        report(f"{title.format(10 * size)}, against {size:,}", large, small, target)


if __name__ == "__main__":
    (case,) = (case for case in CASES if case.__name__ == sys.argv[1])
    work = case(int(sys.argv[2]))
    start = time.process_time()
    work()
    print(time.process_time() - start)
