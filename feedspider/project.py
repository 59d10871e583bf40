"""Which settings module is in force. Scrapy is not needed to find that out."""

import os
import sys
from configparser import ConfigParser
from importlib import import_module
from pathlib import Path
from typing import Any

from feedspider.errors import WrongCall

_DEFAULT = "feedspider.defaults"


def choose_settings_module() -> str:
    """SCRAPY_SETTINGS_MODULE; else that of the nearest project that builds on this one; else that of our checkout."""
    chosen = os.environ.get("SCRAPY_SETTINGS_MODULE")
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).parent.parent):
        if module := _module_of(folder):
            if str(folder) not in sys.path:
                sys.path.append(str(folder))
            return chosen or module
    return chosen or _DEFAULT


def _module_of(folder: Path) -> str | None:
    """Settings are code, so those in a stranger's folder are never run."""
    config = ConfigParser()
    try:
        is_trusted = (folder / "scrapy.cfg").stat().st_uid in (0, os.getuid()) or folder == Path(__file__).parent.parent
        config.read(folder / "scrapy.cfg")
        module = config.get("settings", os.environ.get("SCRAPY_PROJECT", "default"), fallback="")
        builds_on_ours = "feedspider" in (folder / (module.replace(".", "/") + ".py")).read_text(errors="replace")
    except OSError:
        return None
    return module if is_trusted and builds_on_ours else None


def module_settings() -> dict[str, Any]:
    name = choose_settings_module()
    try:
        module = import_module(name)
    except ImportError as error:
        raise WrongCall(f"the settings module {name} cannot be loaded: {error}") from None
    return {setting: getattr(module, setting) for setting in dir(module) if setting.isupper()}
