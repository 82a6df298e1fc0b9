"""Reads e-mail: what each sender wrote, without the messages that they quote."""

import email
import email.policy
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from hashlib import sha256
from typing import Any

from bowsql.sources import web_pages
from bowsql.sources.files import File, UnreadableError
from bowsql.sources.options import LONGEST_DOCUMENT

# A body may have a line that opens with `From `, but hardly one with a time and a year.
MESSAGE_START = re.compile(rb"From \S* .{0,40}\d:\d\d.{0,20} \d{4}\b|From -? ?\r?\n")
ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
# Quoted lines, with the line above them that says who wrote them, which may be wrapped.
QUOTE = re.compile(
    r"^(?:(?:(?:On|Am|Le|El) (?=.*\d:\d\d).{0,200}\n)?.{0,200}(?:wrote|writes|schrieb|écrit|escribió).{0,100}: *\n\n?)?"
    r"(?:>.*+\n?)++",
    re.MULTILINE,
)
# Outlook marks no lines: the rest of the message is the quote.
QUOTED_REST = re.compile(
    r"^(?:-{2,20} ?Original Message ?-{2}|(?:_{10,80}\n)?From: .{1,200}\n(?:Sent: |Date: .*\n(?:To|Subject): ))",
    re.M | re.I,
)
FORWARDED = re.compile(r"\s*(?:fwd?|wg|tr|rv):", re.IGNORECASE)
LONGEST_HEADER = 20_000


def read_eml(file: File) -> dict[str, Any]:
    return _document(file.read_bytes(), file)


def read_mbox(file: File, faults: list[UnreadableError]) -> Iterator[dict[str, Any]]:
    """A message's id is a digest of it, which holds when the mailbox is saved again with more messages or fewer."""
    seen = set()
    for number, message in enumerate(_messages(file), start=1):
        try:
            document = _document(
                ESCAPED_FROM.sub(rb"\1", message), replace(file, name=f"{file.name} (message {number:,})")
            )
        except UnreadableError as error:
            faults.append(error)
            continue
        identity = document | {"body": None} if document["message_id"] else document
        if (digest := sha256(ascii(identity).encode()).hexdigest()[:16]) not in seen:
            seen.add(digest)
            yield document | {"id": digest}


def _messages(file: File) -> Iterator[bytes]:
    """The standard `mailbox` opens files for writing, and reads neither gzip nor a line of bounded length."""
    message = None
    # Latin-1 passes every byte through, and text mode knows all three kinds of line end.
    with file.open() as raw, io.TextIOWrapper(raw, "latin-1") as lines:
        while line := lines.readline(LONGEST_DOCUMENT + 1).encode("latin-1").removeprefix(BOM_UTF8):
            if MESSAGE_START.match(line):
                yield from [bytes(message)] if message else []
                message = bytearray()
            elif message is not None:
                message += line
                if len(message) > LONGEST_DOCUMENT:
                    raise file.too_long()
            elif line.strip():
                raise file.unreadable("is no mailbox, since it does not open with a `From ` line")
    yield from [bytes(message)] if message else []


def _document(data: bytes, file: File) -> dict[str, Any]:
    encoding = file.encoding
    try:
        message = email.message_from_bytes(data.removeprefix(BOM_UTF8).lstrip())
    except RecursionError as error:
        raise file.unreadable("has parts that are nested too deeply") from error
    if not message.keys():
        raise file.unreadable("has no headers, so it is no e-mail")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise file.unreadable("is encrypted")
    headers = {name.lower(): value for name, value in message.raw_items()}
    subject, sender, recipients, message_id = (
        _header(headers.get(name, ""), encoding) for name in ("subject", "from", "to", "message-id")
    )
    is_forwarded = FORWARDED.match(subject or "")
    body = "\n".join(_texts(message, encoding, "" if is_forwarded else ">"))
    body = body.replace("\r\n", "\n").replace("\r", "\n")
    if not is_forwarded:
        body = QUOTE.sub("", QUOTED_REST.split(body, maxsplit=1)[0])
    kept = {
        "date": _date(headers.get("date", "")),
        "sender": sender,
        "recipients": recipients,
        "message_id": message_id,
    }
    return {"title": subject, "body": body.strip(), **kept}


def _texts(part: Message, encoding: str, quote_mark: str) -> list[str]:
    """The text that is shown, which is the plain one where there is a choice. Attachments are left out."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return []
    if part.is_multipart():
        texts = [_texts(each, encoding, quote_mark) for each in part.get_payload() if isinstance(each, Message)]
        shown = [each for each in texts if "".join(each).strip()]
        return [text for each in (shown[:1] if kind == "multipart/alternative" else shown) for text in each]
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/"):
        return []
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    # Mail that says it is ASCII often is not.
    charset = (part.get_content_charset() or "us-ascii").replace("us-ascii", encoding)
    try:
        text = data.decode(charset, errors="replace")
    except (LookupError, ValueError):
        text = data.decode(encoding, errors="replace")
    return [web_pages.title_and_text(text, quote_mark)[1] if kind == "text/html" else text]


def _header(value: str, encoding: str) -> str | None:
    value = " ".join(value[:LONGEST_HEADER].encode(errors="surrogateescape").decode(encoding, errors="replace").split())
    # Read as free text, since the parser of addresses is slow and raises on odd ones.
    return (str(email.policy.default.header_factory("subject", value)) if "=?" in value else value) or None


def _date(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(value)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return None
