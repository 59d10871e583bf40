"""Makes one of our commands a Scrapy command."""

import argparse
from importlib import import_module

from scrapy.commands import ScrapyCommand

from feedspider.cli import base


class Adapter(ScrapyCommand):
    requires_crawler_process = False

    def __init__(self) -> None:
        super().__init__()
        name = type(self).__module__.rpartition(".")[2]
        self._command: base.Command = import_module(f"feedspider.cli.{name}").Command()

    def syntax(self) -> str:
        return self._command.syntax()

    def short_desc(self) -> str:
        return self._command.summary()

    def long_desc(self) -> str:
        return self._command.description()

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        self._command.add_options(parser)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        """The command reads them itself."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        self._command.run(args, opts)
        self.exitcode = self._command.exitcode
