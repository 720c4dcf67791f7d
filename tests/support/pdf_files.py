"""PDFs and pictures of pages, made to order."""

from contextlib import contextmanager

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from hansang.documents import tesseract

HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
needs_tesseract = pytest.mark.skipif(bool(tesseract.install_hint()), reason="Tesseract with Korean is not installed")


@contextmanager
def drawing(path):
    canvas = Canvas(str(path))
    canvas.setFontSize(10)
    yield canvas
    canvas.save()


def picture_of(*lines, font=None, size=(1200, 1700)):
    """A page with these lines. A tab begins a cell."""
    picture = Image.new("L", size, 255)
    for row, line in enumerate(lines):
        for column, cell in enumerate(line.split("\t")):
            place = 100 + 330 * column, 300 + 60 * row
            ImageDraw.Draw(picture).text(place, cell, font=font or ImageFont.load_default(30))
    return picture


def draw_scan(canvas, *lines):
    canvas.drawImage(ImageReader(picture_of(*lines)), 0, 0, 595, 842)


def draw_unseen(canvas, x, y, words):
    text = canvas.beginText(x, y)
    text.setTextRenderMode(3)
    text.textOut(words)
    canvas.saveState()
    canvas.drawText(text)
    canvas.restoreState()


def write_searchable_scan(path, words):
    """As an OCR program saves one. Reading it takes no Tesseract."""
    with drawing(path) as canvas:
        draw_scan(canvas, words)
        draw_unseen(canvas, 50, 680, words)


def write_raw(path, content, page="", catalog="", resources="", objects=(), font=HELVETICA):
    """One page, for what reportlab doesn't write. Its font is /F, and `objects` are numbered from 5."""
    parts = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R {page} "
        f"/Resources << /Font << /F {font} >> {resources} >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        *objects,
    ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    path.write_bytes(f"%PDF-1.7\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode("latin-1"))


def shown(x, y, words):
    return f"BT /F 10 Tf {x} {y} Td ({words}) Tj ET\n"
