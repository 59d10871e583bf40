"""Reading the site lists and feed lists that people bring."""
