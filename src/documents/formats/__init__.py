"""A module a format, each with `read(path)`, which yields blocks. One is imported only when a file needs it."""
