import re
from pathlib import Path

import pytest

from hansang.errors import MenuError
from hansang.menu.reading import read_menu
from tests.support.menu_files import summary


def cases():
    file = Path(__file__).with_name("shapes.txt")
    introduction, *texts = re.split(r"^=== ", file.read_text("utf-8"), flags=re.MULTILINE)
    line = introduction.count("\n") + 1
    for case in texts:
        title, *parts = re.split(r"^--- ", case, flags=re.MULTILINE)
        yield pytest.param(dict(part.split("\n", 1) for part in parts), id=f"{file.name}:{line} {title.strip()}")
        line += case.count("\n")


@pytest.mark.parametrize("parts", list(cases()))
def test_menu_is_read_as_its_owner_meant_it(parts, tmp_path):
    for name, text in parts.items():
        if "." in name:
            (tmp_path / name).write_text(text, "utf-8")
    if "refused" in parts:
        with pytest.raises(MenuError, match=re.escape(parts["refused"].strip())):
            read_menu([tmp_path])
    else:
        assert summary(read_menu([tmp_path])) == parts["reads as"].strip()
