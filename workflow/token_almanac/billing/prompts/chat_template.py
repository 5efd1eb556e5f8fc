"""The program that renders chat templates, in Jinja's sandbox with what transformers gives them.

template_process.py starts it and watches it. It imports nothing of ours, so that it starts quickly.
"""

import datetime
import faulthandler
import functools
import json
import pickle
import signal
import sys
from typing import Any, NoReturn

import jinja2
import jinja2.ext
import jinja2.parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

_ABANDONED = 600  # seconds in one rendering, after which whoever watched us must be gone


class _Generation(jinja2.ext.Extension):
    """`{% generation %}` marks text for training, and changes nothing in the prompt."""

    tags = {"generation"}

    def parse(self, parser: jinja2.parser.Parser) -> list[jinja2.nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _to_json(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
    """Jinja's own filter escapes HTML and sorts keys."""
    return json.dumps(value, ensure_ascii=ensure_ascii, default=float, **options)


@functools.lru_cache(16)
def _compiled(source: str, today: datetime.date) -> jinja2.Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, jinja2.ext.loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    return sandbox.from_string(source, {"raise_exception": _refuse, "strftime_now": today.strftime})


def _answer(source: str, today: datetime.date, variables: dict[str, Any]) -> dict[str, str]:
    try:
        return {"prompt": _compiled(source, today).render(variables)}
    except jinja2.TemplateSyntaxError as error:
        return {"error": f"is broken: {error!s:.200}"}
    except Exception as error:  # a template is a program, and can fail in any way
        return {"error": f"stops: {str(error) or type(error).__name__:.200}"}


def main() -> None:
    """Answers each pickled job with a line of JSON, until its input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(_ABANDONED, exit=True)
        print(json.dumps(_answer(*job)), flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
