"""Small HWP 5 and HWPX files, built from the formats' records since no library writes them."""

import struct
import zipfile
import zlib

SECTOR = 512
END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def record(tag, level, data):
    return struct.pack("<I", tag | level << 10 | len(data) << 20) + data


def control(code, name="    "):
    """A control code takes eight characters, and the six in the middle are no text."""
    return chr(code) + name[::-1].encode().decode("utf-16-le") + "쀀\0\0\0" + chr(code)


def paragraph(text, level=0):
    return record(66, level, bytes(22)) + record(67, level + 1, f"{text}\r".encode("utf-16-le"))


def table(cells):
    """Each cell is (text, row, column, rows, columns)."""
    data = paragraph(control(11, "tbl ")) + record(71, 1, b" lbt") + record(77, 2, bytes(20))
    for text, row, column, rows, columns in cells:
        data += record(72, 2, bytes(8) + struct.pack("<4H", column, row, columns, rows)) + paragraph(text, 2)
    return data


def write_hwp(path, section, flags=1):
    header = b"HWP Document File".ljust(32, b"\0") + struct.pack("<II", 0x05000300, flags)
    write_ole(path, ("FileHeader", header), "BodyText", ("Section0", zlib.compress(section, wbits=-15)))


def write_ole(path, stream, folder, inner):
    """An OLE file of a stream and a folder with another. Each takes eight sectors, the least with no mini stream."""

    def entry(name, kind, left=FREE, child=FREE, start=END, size=0):
        fields = struct.pack("<HBBIII36xIQ", 2 * len(name) + 2, kind, 1, left, FREE, child, start, size)
        return name.encode("utf-16-le").ljust(64, b"\0") + fields

    size = 8 * SECTOR
    directory = [
        entry("Root Entry", 5, child=1),
        entry(stream[0], 2, left=2, start=2, size=size),
        entry(folder, 1, child=3, start=0),
        entry(inner[0], 2, start=10, size=size),
    ]
    chains = [0xFFFFFFFD, END, *range(3, 10), END, *range(11, 18), END]
    header = struct.pack(
        "<8s16x5H6x9I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, size, END, 0, END, 0
    )
    parts = [
        (header + bytes(4)).ljust(SECTOR, b"\xff"),
        struct.pack("<18I", *chains).ljust(SECTOR, b"\xff"),
        *directory,
    ]
    path.write_bytes(b"".join(parts) + stream[1].ljust(size, b"\0") + inner[1].ljust(size, b"\0"))


def xml_paragraph(text):
    return f"<p><run><t>{text}</t></run></p>"


def xml_table(cells):
    def cell(text, row, column, rows, columns):
        content = "".join(map(xml_paragraph, text.split("\n")))
        place = f'<cellAddr colAddr="{column}" rowAddr="{row}"/><cellSpan colSpan="{columns}" rowSpan="{rows}"/>'
        return f"<tr><tc><subList>{content}</subList>{place}</tc></tr>"

    return f"<p><run><tbl>{''.join(cell(*each) for each in cells)}</tbl></run></p>"


def write_hwpx(path, *sections, manifest=""):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/hwp+zip")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        for number, body in enumerate(sections):
            xml = f'<sec xmlns="http://www.hancom.co.kr/hwpml/2011/paragraph">{body}</sec>'
            archive.writestr(f"Contents/section{number}.xml", xml)
