"""One lesson as one HTML file."""

from dataclasses import dataclass
from pathlib import Path

import jinja2

from mrcourse.authoring.slides.arranging import arrange
from mrcourse.authoring.slides.blocks import read_blocks
from mrcourse.authoring.slides.lessons import RUN_IT, read_lesson
from mrcourse.authoring.slides.markup import Markup
from mrcourse.errors import BadInput

MARK = '<meta name="generator" content="mrcourse slides">'
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mrcourse.authoring.slides"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


@dataclass(frozen=True)
class Page:
    html: str
    slide_count: int
    warnings: list[str]


def make_page(lesson: Path) -> Page:
    markup = Markup(lesson.parent)
    try:
        blocks = list(read_blocks(read_lesson(lesson), markup))
    except (AttributeError, ValueError, SyntaxError, OSError) as error:  # the last two are Pillow's
        raise BadInput(f"{lesson} has a damaged output ({error}). {RUN_IT}") from error
    slides = arrange(lesson.stem, blocks)
    html = _TEMPLATES.get_template("slides.html").render(slides=slides, mark=MARK)
    return Page(html, len(slides), list(dict.fromkeys(markup.warnings)))


def target_for(lesson: Path, folder: Path) -> Path:
    """Name a lesson's file of slides, and refuse to replace one that is not ours."""
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Give --out a folder.")
    target = folder / f"{lesson.stem}.html"
    if target.exists() and MARK.encode() not in target.read_bytes():
        raise BadInput(f"{target} was not made by this command. Move it, or choose another --out.")
    return target
