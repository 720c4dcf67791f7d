import pytest

from hansang.documents import read_passages


@pytest.fixture
def read(tmp_path):
    """The passages of a file in `tmp_path`, written first if its content is given."""

    def passages(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_passages(tmp_path / name, name, **options)

    return passages


@pytest.fixture
def lines(read):
    return lambda *file: [line for passage in read(*file) for line in passage["text"].split("\n")]
