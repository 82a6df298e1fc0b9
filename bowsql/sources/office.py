"""The text of PDF and Word files, through the libraries of the `files` extra."""

from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from typing import Any
from zipfile import BadZipFile, ZipFile

from bowsql.sources.files import File, UnreadableError
from bowsql.sources.options import LONGEST_DOCUMENT

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Text that was moved away, and the second copy of a text box.
WORD_UNSEEN = (f"{WORD}moveFrom", f"{WORD}pPr", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
# Word saves an encrypted file in the container of the old .doc format.
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
# PDFium puts this where a hyphen and a line break split a word.
PDF_HYPHENS = dict.fromkeys([0xFFFE, 0x02])


def read_pdf(file: File) -> tuple[str, str]:
    """A PDF's own title is too often its template's, so it is not used."""
    _require("pypdfium2")
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    pages, size = [], 0
    try:
        with file.open() as raw, closing(pdfium.PdfDocument(raw)) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(text.get_text_range())
                if (size := size + len(pages[-1])) > LONGEST_DOCUMENT:
                    raise file.too_long()
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise UnreadableError("is encrypted" if is_locked else "is damaged, or is no PDF") from error
    if not (body := "\n\n".join(pages).replace("\r\n", "\n").translate(PDF_HYPHENS).strip()):
        raise UnreadableError("has no text, so it may be a scan that needs OCR")
    return "", body


def read_docx(file: File) -> tuple[str, str]:
    """Paragraphs, tables, text boxes and notes, with tracked changes accepted."""
    _require("docx")
    import docx
    from docx.oxml import parse_xml

    with file.open() as raw:
        if raw.read(4) == OLD_OFFICE_MAGIC:
            raise UnreadableError("is encrypted, or is in the old .doc format")
        try:
            sizes = [(member.filename.endswith(".xml"), member.file_size) for member in ZipFile(raw).infolist()]
            if sum(size if is_xml else size // 10 for is_xml, size in sizes) > LONGEST_DOCUMENT:
                raise file.too_long()
            document = docx.Document(raw)
            parts = document.part.package.iter_parts()
            notes = [parse_xml(part.blob) for part in parts if part.partname.endswith("notes.xml")]
            body = "".join(piece for root in [document.element, *notes] for piece in _word_text(root)).strip()
            first = next((each for each in document.paragraphs if each.text.strip()), None)
            is_heading = first and first.style and (first.style.name or "").startswith(("Title", "Heading"))
        except (BadZipFile, KeyError, ValueError, SyntaxError, AttributeError, RuntimeError) as error:
            raise UnreadableError("is damaged, or is no Word document") from error
    if not body and document.inline_shapes:
        raise UnreadableError("has only pictures, so it may be a scan that needs OCR")
    return " ".join(first.text.split()) if first and is_heading else "", body


def _word_text(node: Any) -> Iterator[str]:
    for child in node:
        if child.tag == f"{WORD}t":
            yield child.text or ""
        elif child.tag not in WORD_UNSEEN:
            yield WORD_MARKS.get(str(child.tag).removeprefix(WORD), "")
            yield from _word_text(child)


def _require(module: str) -> None:
    if not find_spec(module):
        raise UnreadableError("needs the `files` extra: in bowsql's folder, run pip install '.[files]'")
