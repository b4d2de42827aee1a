"""A feedback page as a notebook, since Canvas gives it the name of the file that was handed in."""

import re

from nbformat import v4

from mrcourse.notebook_files import file_bytes

NOTICE = "**This is your feedback, and not your work.** Do not save it over your own notebook."
# Each cell is one line of HTML, so that neither Markdown nor MathJax reads a student's text.
_AS_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "\n\r\\$`"}
_WRAPPED = "white-space: pre-wrap"
_BETWEEN_TAGS = re.compile(r"(<pre.*?</pre>|<dd.*?</dd>)|\s+", re.DOTALL)


def as_notebook(page: bytes) -> bytes:
    body = page.decode().partition("<body>")[2].partition("</body>")[0]
    texts = [NOTICE, *map(_on_one_line, re.split(r"(?=<section )", body))]
    cells = [v4.new_markdown_cell(text, id=f"feedback-{n}") for n, text in enumerate(texts)]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return file_bytes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def _on_one_line(html: str) -> str:
    """Put HTML on one line, with its styles inside, since a notebook has no style sheet."""
    html = _BETWEEN_TAGS.sub(lambda match: match[1] or " ", html).translate(_AS_ENTITIES)
    html = html.replace("<pre", f'<pre style="{_WRAPPED}; margin: 0.5em 0 1em 1em"')
    html = html.replace("<dd", f'<dd style="{_WRAPPED}"')
    html = re.sub(r'<a href="#[^"]*">(.*?)</a>', r"\1", html)  # JupyterLab drops their targets
    return f'<div class="mathjax_ignore">{html}</div>'
