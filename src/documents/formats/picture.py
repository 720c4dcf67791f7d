"""Reads PNG and JPEG files in the same way as scanned pages."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from ...errors import DocumentError
from .. import tesseract
from ..blocks import Block, Unread
from ..limits import MAX_PIXELS
from .pdf import blocks_in_picture

MOST_PIXELS_READ = 12_000_000
"""A larger picture is scaled down to this, which is more than a page at 300 dots an inch."""
MODEL_SIDE = 2048


def read(path: Path) -> Iterator[Block | Unread]:
    if hint := tesseract.install_hint():
        yield Unread(f"it is a picture. {hint}")
    else:
        yield from blocks_in_picture(_as_shown(path).convert("L"))


def as_jpeg(path: Path) -> bytes:
    """Return an upright JPEG, sized for a model, without the camera's metadata such as the location."""
    picture, file = _as_shown(path), io.BytesIO()
    picture.thumbnail((MODEL_SIDE, MODEL_SIDE))
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def _as_shown(path: Path) -> Image.Image:
    too_large = f"it is too large: the limit is {MAX_PIXELS // 1_000_000} megapixels. Save a smaller copy."
    with path.open("rb") as file:
        try:
            picture: Image.Image = Image.open(file, formats=["PNG", "JPEG", "WEBP"])
            if picture.width * picture.height > MAX_PIXELS:
                raise DocumentError(too_large)
            picture = _opaque(ImageOps.exif_transpose(picture))
        except Image.DecompressionBombError as error:
            raise DocumentError(too_large) from error
        except (OSError, SyntaxError, ValueError) as error:  # Pillow raises each of these for a damaged file.
            raise DocumentError("it is corrupt, or not a PNG or JPEG picture. Save or download it again.") from error
    scale = (MOST_PIXELS_READ / (picture.width * picture.height)) ** 0.5
    return ImageOps.scale(picture, scale) if scale < 1 else picture


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Sixteen bits a pixel.
        return picture.point(lambda shade: shade / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    # Light letters on a transparent background are meant for a dark page.
    shades = picture.convert("L").histogram(picture.getchannel("A"))
    page = Image.new("RGB", picture.size, "black" if sum(shades[:160]) < 0.01 * sum(shades) else "white")
    page.paste(picture, mask=picture)
    return page
