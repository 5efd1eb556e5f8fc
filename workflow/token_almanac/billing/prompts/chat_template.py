"""The worker process that renders chat templates, in a Jinja sandbox set up as transformers does.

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

_ORPHAN_TIMEOUT = 600  # seconds; if one rendering takes this long, the parent process has died


class _Generation(jinja2.ext.Extension):
    """`{% generation %}` marks text for training, and changes nothing in the prompt."""

    tags = {"generation"}

    def parse(self, parser: jinja2.parser.Parser) -> list[jinja2.nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _raise_exception(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _to_json(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
    """Replace Jinja's `tojson` filter, which escapes HTML and sorts keys."""
    return json.dumps(value, ensure_ascii=ensure_ascii, default=float, **options)


@functools.lru_cache(16)
def _compile(source: str, today: datetime.date) -> jinja2.Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, jinja2.ext.loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    return sandbox.from_string(
        source, {"raise_exception": _raise_exception, "strftime_now": today.strftime}
    )


def _render(source: str, today: datetime.date, variables: dict[str, Any]) -> dict[str, str]:
    try:
        return {"prompt": _compile(source, today).render(variables)}
    except jinja2.TemplateSyntaxError as error:
        return {"error": f"is broken: {error!s:.200}"}
    except Exception as error:  # a template is a program, and can fail in any way
        return {"error": f"stops: {str(error) or type(error).__name__:.200}"}


def main() -> None:
    """Answer each pickled job on standard input with a line of JSON, until the input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(_ORPHAN_TIMEOUT, exit=True)
        print(json.dumps(_render(*job)), flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
