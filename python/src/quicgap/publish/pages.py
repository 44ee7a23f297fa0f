"""Executed notebooks and their index as HTML that loads nothing and runs no script."""

import html
from functools import cache
from itertools import groupby
from typing import TypedDict
from urllib.parse import quote

from nbconvert import HTMLExporter
from nbformat import NotebookNode

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 66rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
p, li { max-width: 50rem }
a { color: #005a8e }
img { max-width: 100%; margin-top: .8rem }
pre { font-size: 12px; margin: 0; overflow-x: auto }
.input { background: #f5f5f5; padding: .5rem .8rem; margin: .6rem 0; color: #444 }
.highlight .k, .highlight .kn, .highlight .ow { font-weight: 600 }
.highlight .s1, .highlight .s2, .highlight .sa { color: #005a8e }
.highlight .c1 { font-style: italic; color: #666 }
.prompt, .anchor-link { display: none }
.output_subarea { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; margin: .6rem 0 }
th, td { padding: .2rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid #ddd }
"""


class Written(TypedDict):
    """Paths are relative to the `notebooks` folder."""

    name: str
    run: str
    title: str
    html: str
    notebook: str
    figures: list[str]
    kept: list[str]
    error: str | None


def _document(title: str, body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(title)}</title><style>{_STYLE}</style></head>\n<body>{body}</body></html>\n"
    )


def _link(path: str, text: str) -> str:
    return f'<a href="{quote(path)}">{html.escape(text)}</a>'


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(template_name="basic")


def notebook_page(notebook: NotebookNode, written: Written) -> str:
    body, _ = _exporter().from_notebook_node(notebook)
    links = f"<nav>{_link('index.html', 'All notebooks')} · {_link(written['notebook'], '.ipynb')}</nav>"
    return _document(f"{written['title']}: {written['name']}", links + body)


def _entry(written: Written) -> str:
    figures = ", ".join(
        _link(path, path.rpartition("/")[2].removesuffix(".pdf")) for path in written["figures"]
    )
    remarks = [f"Failed: {written['error']}"] if written["error"] else []
    remarks += [f"Your edited {name} is kept, and is not what this page shows." for name in written["kept"]]
    return (
        f"<tr><td>{_link(written['html'], written['name'])}</td>"
        f"<td>{_link(written['notebook'], '.ipynb')}</td>"
        f"<td>{figures}{''.join(f'<p>{html.escape(text)}</p>' for text in remarks)}</td></tr>"
    )


def index_page(title: str, notes: list[str], notebooks: list[Written]) -> str:
    body = f"<h1>{html.escape(title)}</h1>" + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    for (run, run_title), entries in groupby(notebooks, lambda written: (written["run"], written["title"])):
        body += f"<h2>{html.escape(f'{run}: {run_title}')}</h2>" if run else ""
        heads = "<tr><th>Page</th><th>Notebook</th><th>Figures (PDF)</th></tr>"
        body += f"<table>{heads}{''.join(map(_entry, entries))}</table>"
    return _document(title, body)
