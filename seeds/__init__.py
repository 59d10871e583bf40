"""The bundled site lists. This file makes setuptools ship them as feedspider/seeds."""
