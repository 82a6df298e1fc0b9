"""The text of PDF and Word files, through the libraries of the `files` extra."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib.util import find_spec
from itertools import islice, pairwise
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from bowsql.sources.files import File
from bowsql.sources.options import LONGEST_DOCUMENT

# Both libraries need some forty times as much memory as the markup that they parse.
LARGEST_MARKUP = 30_000_000
LARGEST_PDF = 500 << 20
TOO_LARGE = f"unzips to over {LARGEST_MARKUP:,} bytes of markup. Split it"
PDF_STREAM = re.compile(rb">>\s*+stream\r?\n")
PDF_NO_MARKUP = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile|/Length1")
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
    _require(file, "pypdfium2")
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    pages, size = [], 0
    try:
        with file.open() as raw, closing(pdfium.PdfDocument(_checked(file, raw))) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(text.get_text_range())
                if (size := size + len(pages[-1])) > LONGEST_DOCUMENT:
                    raise file.too_long()
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise file.unreadable("is encrypted" if is_locked else "is damaged, or is no PDF") from error
    if not (body := "\n\n".join(pages).replace("\r\n", "\n").translate(PDF_HYPHENS).strip()):
        raise file.unreadable("has no text, so it may be a scan that needs OCR")
    return "", body


def _checked(file: File, raw: IO[bytes]) -> bytes:
    """The PDF's bytes. PDFium would unzip a page of any size."""
    if len(data := raw.read(LARGEST_PDF + 1)) > LARGEST_PDF:
        raise file.unreadable(f"is over {LARGEST_PDF >> 20} MB. Split it")
    starts = [stream.end() for stream in PDF_STREAM.finditer(data)]
    for start, end in pairwise([*starts, len(data)]):
        # Zipping shrinks nothing by much more than a thousand.
        may_be_large = 1100 * (end - start) > LARGEST_MARKUP
        if may_be_large and not PDF_NO_MARKUP.search(data[max(start - 1000, 0) : start].rpartition(b" obj")[2]):
            with suppress(zlib.error):
                if len(zlib.decompressobj().decompress(data[start:end], LARGEST_MARKUP + 1)) > LARGEST_MARKUP:
                    raise file.unreadable(TOO_LARGE)
    return data


def read_docx(file: File) -> tuple[str, str]:
    """Paragraphs, tables, text boxes and notes, with tracked changes accepted."""
    _require(file, "docx")
    import docx
    from docx.oxml import parse_xml
    from docx.text.paragraph import Paragraph

    with file.open() as raw:
        if raw.read(4) == OLD_OFFICE_MAGIC:
            raise file.unreadable("is encrypted, or is in the old .doc format")
        try:
            sizes = [(member.filename.endswith(".xml"), member.file_size) for member in ZipFile(raw).infolist()]
            if sum(size if is_xml else size // 30 for is_xml, size in sizes) > LARGEST_MARKUP:
                raise file.unreadable(TOO_LARGE)
            document = docx.Document(raw)
            parts = document.part.package.iter_parts()
            notes = [parse_xml(part.blob) for part in parts if part.partname.endswith("notes.xml")]
            body = "".join(piece for root in [document.element, *notes] for piece in _word_text(root)).strip()
            opening = (Paragraph(node, document) for node in islice(document.element.iter(f"{WORD}p"), 100))
            first = next((each for each in opening if each.text.strip()), None)
            is_heading = first and first.style and (first.style.name or "").startswith(("Title", "Heading"))
        except (BadZipFile, KeyError, ValueError, SyntaxError, AttributeError, RuntimeError) as error:
            raise file.unreadable("is damaged, or is no Word document") from error
    if not body and document.inline_shapes:
        raise file.unreadable("has only pictures, so it may be a scan that needs OCR")
    return " ".join(first.text.split()) if first and is_heading else "", body


def _word_text(node: Any) -> Iterator[str]:
    for child in node:
        if child.tag == f"{WORD}t":
            yield child.text or ""
        elif child.tag not in WORD_UNSEEN:
            yield WORD_MARKS.get(str(child.tag).removeprefix(WORD), "")
            yield from _word_text(child)


def _require(file: File, module: str) -> None:
    if not find_spec(module):
        raise file.unreadable("needs the `files` extra: in bowsql's folder, run pip install '.[files]'")
