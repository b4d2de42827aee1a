"""What a code cell has stored: text, tables, figures and steppers."""

import base64
import html
import io
from collections.abc import Iterator

from nbformat import NotebookNode
from PIL import Image, ImageChops

from mrcourse.authoring.slides.listings import code_parts, printed_parts
from mrcourse.authoring.slides.parts import Part, table_parts, text_part

FIGURE_WIDTH, FIGURE_HEIGHT = 1200, 520  # the room to leave for one, which shows best at 16:9
STEPPER_HEIGHT = 400


def output_parts(cell: NotebookNode) -> list[Part]:
    parts: list[Part] = []
    printed = ""  # one print may be stored as several outputs
    for output in cell.outputs:
        if output.output_type == "stream":
            printed += output.text
        else:
            parts += [*printed_parts(printed), *_shown(output)]
            printed = ""
    is_source = "print(inspect.getsource(" in cell.source
    return parts + (code_parts(printed, "source") if is_source else printed_parts(printed))


def _shown(output: NotebookNode) -> Iterator[Part]:
    if output.output_type == "error":
        yield from printed_parts(f"{output.ename}: {output.evalue}")
        return
    forms, page = output.data, output.data.get("text/html", "")
    if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in forms), None):
        alt = output.metadata.get(kind, {}).get("alt", "A figure")
        yield _trimmed(base64.b64decode(forms[kind]), alt)
    elif "image/svg+xml" in forms:
        drawing = base64.b64encode(forms["image/svg+xml"].encode()).decode()
        yield figure_part(_image("image/svg+xml", drawing, "A figure"))
    elif 'class="mrcourse-steps"' in page:
        yield Part("stepper", page, STEPPER_HEIGHT)
    elif page and "<script" not in page:  # a script would need Jupyter or the network
        yield from table_parts(page) if "<tbody>" in page else [text_part("text", page)]
    else:
        yield from printed_parts(forms.get("text/plain", ""))


def _trimmed(content: bytes, alt: str) -> Part:
    """Cut off a figure's white margins, so that it can be shown larger."""
    drawn = Image.open(io.BytesIO(content)).convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB")
    picture = picture.crop(ImageChops.invert(picture).getbbox())
    picture.save(png := io.BytesIO(), "png")
    image = _image("image/png", base64.b64encode(png.getvalue()).decode(), alt)
    return figure_part(image, picture.height / picture.width)


def _image(kind: str, encoded: str, alt: str) -> str:
    return f'<img alt="{html.escape(alt)}" src="data:{kind};base64,{encoded}">'


def figure_part(image: str, shape: float = 0.75) -> Part:
    """Frame an image. `shape` is the height over the width."""
    framed = f'<figure style="--shape: {shape:.3f}">{image}</figure>'
    return Part("figure", framed, min(FIGURE_WIDTH * shape, FIGURE_HEIGHT))
