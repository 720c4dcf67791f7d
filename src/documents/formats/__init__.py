"""Each format has a module or package with `read(path)`. It is imported only when a file needs it."""
