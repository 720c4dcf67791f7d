"""Opens a PDF, and renders its pages."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from ....errors import DocumentError
from ...limits import MAX_PAGES
from ..containers import ENCRYPTED

PICTURE_SIDE = 1600

_ONE_THREAD = threading.Lock()  # PDFium is not thread-safe.


@contextmanager
def open_pdf(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    """Open the file. No other thread can use PDFium until the block ends."""
    with _ONE_THREAD, path.open("rb") as file:
        try:
            with closing(pypdfium2.PdfDocument(file)) as document:
                if len(document) > MAX_PAGES:
                    raise DocumentError(f"it has {len(document):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
                document.init_forms()
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise DocumentError(ENCRYPTED) from error
            raise DocumentError("it is corrupt, or not a PDF. Save or download it again.") from error


def render_page(page: pypdfium2.PdfPage, long_side: float, bare: bool = False) -> Image:
    """Render the page as a viewer shows it. If `bare`, leave out its annotations and rotation."""
    options = {"rotation": -page.get_rotation() % 360, "draw_annots": False, "may_draw_forms": False} if bare else {}
    with closing(page.render(scale=long_side / max(page.get_size()), **options)) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")
    return picture


def page_pictures(path: Path) -> Iterator[bytes]:
    """Yield each page as a JPEG. A page is rendered only when it is needed."""
    with open_pdf(path) as document:
        count = len(document)
    for index in range(count):
        # Opened again each time, so that a slow caller doesn't hold up other threads.
        with open_pdf(path) as document, closing(document[index]) as page:
            picture = render_page(page, PICTURE_SIDE)
        file = BytesIO()
        picture.save(file, "JPEG", quality=85)
        yield file.getvalue()
