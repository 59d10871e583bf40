"""`report --html`: one page that needs nothing else."""

import base64
import hashlib
from importlib.resources import files
from string import Template
from typing import Any

from feedspider.output import page_figures as figures
from feedspider.output.page_charts import charts
from feedspider.output.page_data import PageData

# They are joined into one script, and each uses those before it.
_SCRIPTS = ("page_text.js", "page_table.js", "page_opml.js", "page_feeds.js", "page_sites.js")


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def render(report: dict[str, Any], data: PageData) -> str:
    script = "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        made=report["made"].replace("T", " ")[:16],
        headline=figures.headline(report),
        charts=charts(report),
        tables=figures.tables(report),
        glossary=figures.glossary(),
        # With no "<" in it, nothing in the data can end its element.
        data=data.as_json().replace("<", "\\u003c"),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
