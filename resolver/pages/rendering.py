"""Fill a page's template. Whatever comes from a user or a corpus reaches the page only as text."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any, TextIO

import jinja2

_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f]+", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _printable(value: object) -> object:
    """Show control characters as U+FFFD, since the page may be written to a terminal."""
    return _UNPRINTABLE.sub("\ufffd", value) if type(value) is str else value


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("resolver.pages", "."),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.tests["web_address"] = lambda url: bool(_WEB_ADDRESS.fullmatch(url or ""))
    return environment


def write_page(name: str, stream: TextIO, **context: Any) -> None:
    """Stream `NAME.html` with its styles and its script, which is the only one that the browser may run."""
    common, style, script = (
        files("resolver.pages").joinpath(asset).read_text("utf-8")
        for asset in ("base.css", f"{name}.css", f"{name}.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template(f"{name}.html")
    stream.writelines(template.generate(style=common + style, script=script, digest=digest, **context))
