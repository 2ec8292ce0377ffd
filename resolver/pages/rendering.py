"""Fill a page's template. Whatever comes from a user or a corpus reaches the page only as text."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any, TextIO

import jinja2
from markupsafe import Markup, escape

from resolver.output.description import describe, shortened

_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f]+", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_DIRECTION_MARK = re.compile("[\u202a-\u202e\u2066-\u2069]")


def _printable(value: object) -> object:
    """A page may go to a terminal: controls become U+FFFD, and direction marks character references."""
    if type(value) is not str:
        return value
    escaped = escape(_UNPRINTABLE.sub("\ufffd", value))
    return Markup(_DIRECTION_MARK.sub(lambda mark: f"&#{ord(mark[0])};", escaped))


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
    environment.filters["shortened"] = shortened
    environment.globals["describe"] = describe
    return environment


def render(name: str, **context: Any) -> str:
    """The part of a page that `NAME.html` makes."""
    return _environment().get_template(f"{name}.html").render(**context)


def write_page(name: str, assets: str, stream: TextIO, **context: Any) -> None:
    """Stream `NAME.html` with `ASSETS.css` and `ASSETS.js`, the only script that the browser may run."""
    common, style, script = (
        files("resolver.pages").joinpath(asset).read_text("utf-8")
        for asset in ("base.css", f"{assets}.css", f"{assets}.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template(f"{name}.html")
    stream.writelines(template.generate(style=common + style, script=script, digest=digest, **context))
