from feedspider.cli.adapter import Adapter


class Command(Adapter):
    pass
