"""Lay out what a learner is shown in JupyterLab, as HTML. A cell's output also has a text form."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from IPython.display import display
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from mrcourse import paths

_MARKDOWN = MarkdownIt("js-default").disable("image")  # it allows no HTML
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mrcourse.study"), autoescape=True, undefined=jinja2.StrictUndefined
)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def show(text: str, template: str, **values: Any) -> None:
    forms = {"text/plain": text, "text/html": render(template, **values)}
    display(forms, raw=True, metadata={paths.LAID_OUT: True})


def _with_code(text: str) -> Markup:
    """Set only `code` apart: a message quotes the learner's values, which are not Markdown."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _link_to(section: str, folder: Path) -> str | None:
    """Find a section such as `lesson 04, "Divide last"`, from any notebook's folder."""
    if parts := re.fullmatch(r'lesson (\d\d), "(.*)"', section):
        for up in ("", "../../", "../notebooks/"):
            for lesson in (folder / up).glob(f"{parts[1]}_*.ipynb"):
                if (paths.NOTEBOOKS / lesson.name).exists():  # and not the learner's copy of it
                    return f"{up}{lesson.name}#{quote(parts[2].replace(' ', '-'), safe=':,')}"
    return None


_TEMPLATES.filters |= {
    "with_code": _with_code,
    "link_to": _link_to,
    "markdown": lambda text: Markup(_MARKDOWN.render(text)),
    "points": "{:g}".format,
}
