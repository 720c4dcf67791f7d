"""Reads a page's annotations: form values, typed notes, and lines that strike text out."""

import ctypes
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from statistics import median

import pypdfium2
from pypdfium2 import raw

from ...text_styles import check_box
from .drawing import Handle, Stroke, midlines
from .words import Box, PdfWord, bounds, rotate_box

_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass
class Annotations:
    entries: list[tuple[str, Box]] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)


def annotations_of(page: pypdfium2.PdfPage) -> Annotations:
    found, rect = Annotations(), raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN and raw.FPDFAnnot_GetRect(annotation, rect):
            box = bounds([complex(rect.left, rect.bottom), complex(rect.right, rect.top)])
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                found.strokes += [
                    Stroke(*ends) for part in list(_marked(annotation)) or [box] for ends in midlines(part)
                ]
            elif kind == raw.FPDF_ANNOT_FREETEXT:
                found.entries.append((_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box))
            elif kind == raw.FPDF_ANNOT_WIDGET:
                found.entries.append((_value(page.formenv, annotation), box))
        raw.FPDFPage_CloseAnnot(annotation)
    found.entries = [(text, box) for text, box in found.entries if text and box[2] > box[0]]
    return found


def _marked(annotation: Handle) -> Iterator[Box]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        yield bounds(map(complex, (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)))


def _value(form: Handle, widget: Handle) -> str:
    if not form:  # Programs that join PDFs often keep the fields and lose the form.
        if state := _string(raw.FPDFAnnot_GetStringValue, widget, b"AS"):
            return check_box(state != "Off")
        flags = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(widget, b"Ff", flags)
        is_secret = int(flags.value) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
        return "" if is_secret else _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        state = _string(raw.FPDFAnnot_GetStringValue, widget, b"AS")
        # A box with no picture of its states has only its value.
        if kind == raw.FPDF_FORMFIELD_CHECKBOX and not raw.FPDFAnnot_HasKey(widget, b"AP"):
            state = _string(raw.FPDFAnnot_GetStringValue, widget, b"V") or state
        return check_box(state not in ("", "Off") or bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
        return "" if is_secret else _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
        return labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    return ""


def _string(function: Callable[..., int], *arguments: object) -> str:
    length = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    function(*arguments, buffer, length)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "ignore").split())


def with_entries(words: list[PdfWord], entries: list[tuple[str, Box]], page_rotation: int) -> list[PdfWord]:
    """Add each form value or note to the words, on the line of its label."""
    if not entries:
        return words
    rotation = Counter(word.rotation for word in words).most_common(1)[0][0] if words else page_rotation
    words = [word for word in words if not word.text.startswith("___")]
    labels = sorted((word for word in words if word.rotation == rotation), key=lambda word: word.baseline)
    size = median(word.size for word in labels) if labels else 10

    def between(low: float, high: float) -> list[PdfWord]:
        first, last = (bisect_left(labels, height, key=lambda word: word.baseline) for height in (low, high))
        return labels[first:last]

    boxes = [rotate_box(box, rotation) for _, box in entries]
    tops = {(round(left), round(top / 4) + step) for left, _, _, top in boxes for step in (0, 1)}
    for (text, _), (left, bottom, right, top) in zip(entries, boxes, strict=True):
        value = PdfWord(
            text,
            left + 1,
            min(right - 1, left + 0.6 * size * len(text)),
            top - size,
            size,
            rotation=rotation,
            is_form_value=True,
        )
        beside = between(max(bottom - 0.3 * size, top - 3 * size), top - 0.3 * size)
        above = [word for word in between(top - 0.3 * size, top + 1.2 * size) if left - size < word.left < right]
        is_in_table = (round(left), round(bottom / 4)) in tops
        if beside:
            value.baseline = min(beside, key=lambda word: max(word.left - right, left - word.right)).baseline
        elif above and not is_in_table and text not in (check_box(True), check_box(False)):
            label = max(above, key=lambda word: word.right)
            value.left, value.right, value.baseline = label.right + size / 3, label.right + size, label.baseline
        words.append(value)
    return words
