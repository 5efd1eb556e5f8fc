"""Our error on requests whose bills are known, with each project held out of the fit in turn.

A FILE is a log as `almanac request` reads it, one request and its bill to a line. A line's
`project` says whose it is; without one, the file is the project. Where a line has a `host`, only
the makers' own count. docs/requests.md has the method and the figures.
"""

import argparse
import json
import lzma
import math
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from pprint import pprint

import numpy as np

from measure import HERE, cost
from request_logs import litellm_python
from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.counting import PromptCount, kind_of, tally
from token_almanac.billing.logs.entry import read_entry
from token_almanac.billing.model import Models
from token_almanac.billing.prompts.calibration import ERRORS, FITTED
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError

HOSTS = {
    *("api.openai.com", "api.anthropic.com", "generativelanguage.googleapis.com", "api.mistral.ai")
}
COVERED, ENOUGH = 0.85, 20  # of each project that has so many requests in a group
LEAST_STATED = 0.01  # a few projects that agree to the token promise no more than this
ABOVE_A_LOWER_BOUND = 1.05


@dataclass
class Recording:
    project: str
    model: str
    billed: int
    talk: Conversation | None = None
    ours: PromptCount | None = None  # None if refused
    known: int = 0  # the tokens that need no fitted constant
    uses: Counter = field(default_factory=Counter)  # of each fitted constant

    @property
    def group(self):
        return self.ours.family, kind_of(self.talk)

    @property
    def whole(self):
        return bool(self.ours) and not (self.ours.uncounted or self.ours.ceiling)

    @property
    def vouched(self):
        """Whether the command states an error for it, without a reservation."""
        return self.whole and bool(self.ours.expected_error) and not self.ours.extrapolated

    def tokens(self, constants):
        return self.known + sum(constants.get(name, 0) * n for name, n in self.uses.items())

    def error(self, constants):
        return abs(self.tokens(constants) - self.billed) / self.billed


def read(file, models):
    with (lzma.open if file.endswith(".xz") else open)(file, "rt", encoding="utf-8") as lines:
        entries = [json.loads(line) for line in lines if line.strip()]
    for entry in entries:
        if "host" in entry and entry["host"] not in HOSTS:
            continue
        logged = read_entry(entry)
        if not (logged.usage and logged.usage.input):
            continue
        name = models.name_of(logged.model, logged.answered)
        found = Recording(entry.get("project", Path(file).stem), name, logged.usage.input)
        try:
            if logged.conversation:
                model = models.logged(name)
                found.talk, found.ours = logged.conversation, tally(logged.conversation, model)
                spans = list(model.layout.spans(found.talk))
                found.known = sum(model.count(span.text) + span.tokens for span in spans)
                found.uses = Counter(span.fitted for span in spans if span.fitted)
        except UserError:
            pass  # it is reported as refused
        yield found


def fit(recordings):
    """Whole numbers with the least sum of relative errors. One that nothing uses stays 0."""
    rows = [each for each in recordings if each.uses and each.whole]
    names = sorted({name for each in rows for name in each.uses})
    if not rows:
        return {}
    billed = np.array([each.billed for each in rows])
    uses = np.array([[each.uses[name] for name in names] for each in rows]) / billed[:, None]
    gaps = 1 - np.array([each.known for each in rows]) / billed
    weights = np.ones(len(rows))
    for _ in range(60):  # least squares, reweighted toward least absolute errors
        values = np.linalg.lstsq(uses * weights[:, None], gaps * weights)[0]
        weights = np.maximum(abs(uses @ values - gaps), 1e-6) ** -0.5
    return dict(zip(names, map(round, values), strict=True))


def by(key, items):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(sorted(groups.items()))


def held_out(recordings):
    """Each recording that has a stated error, with its error under the other projects' fit."""
    pairs = []
    for project, own in by(lambda each: each.project, recordings).items():
        constants = fit([each for each in recordings if each.project != project])
        pairs += [(each, each.error(constants)) for each in own if each.vouched]
    return pairs


def quantile(errors, share):
    return float(np.quantile(errors, share, method="inverted_cdf"))


def stated(pairs):
    """For each group: the median, the least bound that holds 90% of it and COVERED of each project,
    and its size. A project's requests are alike, so one may lie outside the pooled 90% as a whole.
    """
    found = {}
    for group, own in by(lambda pair: pair[0].group, pairs).items():
        errors = [error for _, error in own]
        projects = by(lambda pair: pair[0].project, own).values()
        bounds = [
            quantile([e for _, e in rows], COVERED) for rows in projects if len(rows) >= ENOUGH
        ]
        bound = math.ceil(1000 * max([quantile(errors, 0.9), LEAST_STATED, *bounds])) / 1000
        found[group] = round(float(np.median(errors)), 3), bound, len(errors)
    return found


def peer_errors(recordings):
    """LiteLLM's counter takes only OpenAI's chat shape, so it is given every request in that."""
    with tempfile.NamedTemporaryFile("w") as chats:
        for each in recordings:
            chat = {
                "model": each.model,
                "messages": [message.as_chat(as_objects=False) for message in each.talk.messages],
                "tools": [tool.as_function() for tool in each.talk.tools] or None,
            }
            chats.write(json.dumps(chat, default=float) + "\n")
        chats.flush()
        out = cost(litellm_python(), HERE / "request_peer.py", chats.name, repeats=1).out
    counts = zip(recordings, map(json.loads, out.split()), strict=True)
    return {id(each): 1.0 if n is None else abs(n / each.billed - 1) for each, n in counts}


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, cells)), "|")
    print()


def share(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)}"


def print_groups(pairs, peer):
    rows, bounds = [], stated(pairs)
    for group, own in by(lambda pair: pair[0].group, pairs).items():
        median, bound, size = bounds[group]
        projects = len({each.project for each, _ in own})
        rows.append([*group, size, projects, f"{median:.1%}", f"{bound:.1%}"])
        theirs = [peer[id(each)] for each, _ in own if id(each) in peer]
        rows[-1].append(f"{np.median(theirs):.1%}, {quantile(theirs, 0.9):.1%}" if theirs else "")
    header = ["Family", "Has", "Requests", "Projects", "Median", "Stated for 90%"]
    print_table([*header, "LiteLLM's median, 90%"], rows)


def print_projects(recordings):
    """Nothing of a project's bills enters its row: neither the constants nor the stated error."""
    rows = []
    for project, own in by(lambda each: each.project, recordings).items():
        others = [each for each in recordings if each.project != project]
        constants, bounds = fit(others), stated(held_out(others))
        known = [each for each in own if each.vouched and each.group in bounds]
        within = [each.error(constants) <= bounds[each.group][1] for each in known]
        bounds = [e for e in own if e.ours and e.ours.uncounted and not e.ours.ceiling]
        rows.append(
            [
                project,
                len(own),
                sum(each.ours is None for each in own),
                sum(each.whole and not each.vouched for each in own),
                f"{share(within)} ({np.mean(within):.0%})" if within else "",
                share(
                    [each.tokens(constants) > ABOVE_A_LOWER_BOUND * each.billed for each in bounds]
                ),
            ]
        )
    header = ["Project held out", "Requests", "Refused", "Extrapolated"]
    print_table([*header, "Within the stated error", "Lower bounds over 5% too high"], rows)


def print_shipped(recordings):
    rows = [each for each in recordings if each.vouched]
    within = [each.error(FITTED) <= ERRORS[each.group].p90 for each in rows]
    print(f"With the constants as shipped, {share(within)} are within the error as shipped.")


def print_calibration(recordings, pairs):
    largest = {}
    for family, own in by(lambda each: each.ours.family, [each for each, _ in pairs]).items():
        sizes = [(len(each.talk.tools), len(each.talk.messages), each.billed) for each in own]
        largest[family] = tuple(map(max, zip(*sizes, strict=True)))
    pprint({"FITTED": fit(recordings), "ERRORS": stated(pairs), "LARGEST": largest})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--no-peer", action="store_true", help="leave out LiteLLM, and its install")
    parser.add_argument("--fit", action="store_true", help="print the values for calibration.py")
    parser.add_argument("--configfile", action="append", default=[])
    args = parser.parse_args()
    models = Models(load_files(args.configfile))
    recordings = [each for file in args.files for each in read(file, models)]
    print_shipped(recordings)
    if len({each.project for each in recordings}) < 3:
        print("Holding a project out takes three or more.")
        return
    pairs = held_out(recordings)
    textual = [each for each, _ in pairs if each.group[1] != "images"]
    print_groups(pairs, {} if args.no_peer else peer_errors(textual))
    print_projects(recordings)
    if args.fit:
        print_calibration(recordings, pairs)


if __name__ == "__main__":
    main()
