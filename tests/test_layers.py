import ast
import json
import subprocess
import sys

from tests.localweb.content import add_blog

# Each may import only from those before it, and from its own line.
LAYERS = """
    errors defaults
    web
    config project terminal
    model
    read
    decide
    net store
    actions
    queries
    output
    catalogue api
    engine
    middlewares pipelines
    spiders
    cli
    commands __init__ __main__
"""
RANKS = {name: rank for rank, line in enumerate(LAYERS.split("\n")) for name in line.split()}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("feedspider"):
            yield from node.module.split(".")[1:2] or [each.name for each in node.names if each.name in RANKS]


def test_no_import_runs_back_up(root):
    upward = [
        (str(path.relative_to(root)), name)
        for path in (root / "feedspider").rglob("*.py")
        for name in imported_by(path)
        if RANKS[name] > RANKS[path.relative_to(root).parts[1].removesuffix(".py")]
    ]
    assert upward == []


def test_the_catalogue_gives_what_the_commands_print_without_scrapy(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("find http://a.org")
    blog.publish()
    fs("poll --once --force")
    script = """if True:
        import json, sys, feedspider
        with feedspider.Catalogue() as catalogue:
            rows = catalogue.feeds(group=["org"]), catalogue.sites(sites=["a.org"]), catalogue.entries()
            print(json.dumps([*map(list, rows), "scrapy" in sys.modules]))
    """
    printed = subprocess.run([sys.executable, "-c", script], env=fs.env, capture_output=True, text=True).stdout
    commands = ("export --format jsonl", "export --sites --format jsonl", "entries")
    assert json.loads(printed) == [*map(fs.rows, commands), False]
