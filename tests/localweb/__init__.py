"""A web of any number of host names on one loopback port, served as an HTTP proxy. The tests and the try-out use it."""
