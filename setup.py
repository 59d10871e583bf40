"""Only for `scrapyd-deploy`, which builds its egg by running this file. The metadata is in pyproject.toml."""

from setuptools import setup

setup()
