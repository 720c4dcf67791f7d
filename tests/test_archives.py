import io
import struct
import zipfile

import pytest

from hansang.documents.archives import check_archive


def archive_of(size):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", bytes(size))
    return data.getvalue()


def test_archive_passes_up_to_the_limit_and_so_does_other_data():
    check_archive(b"plain text", 1)
    check_archive(archive_of(1000), 1000)
    with pytest.raises(ValueError, match="more than the limit"):
        check_archive(archive_of(1001), 1000)


def test_archive_that_understates_its_size_is_refused():
    lying = archive_of(9_000_000).replace(struct.pack("<I", 9_000_000), struct.pack("<I", 10))
    with pytest.raises(ValueError, match=r"more than it says|damaged"):
        check_archive(lying, 1000)


def test_archive_that_is_cut_short_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        check_archive(archive_of(1000)[:-30], 1000)
