import argparse
from pathlib import Path

from feedspider.cli import base
from feedspider.errors import WrongCall
from feedspider.terminal import say


class Command(base.Command):
    """Copy the store and the archive of entries to a new folder.

    Workers and pollers can go on meanwhile. The copy is laid out as a data folder.
    """

    usage = "FOLDER"
    takes_arguments = True
    examples = ("backup backups/monday",)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.backup import back_up

        if len(args) != 1:
            raise WrongCall("name one new folder for the backup")
        back_up(self.store, Path(args[0]).expanduser())
        say(f"{args[0]} holds a copy of {self.store.where}, and of the archive.")
