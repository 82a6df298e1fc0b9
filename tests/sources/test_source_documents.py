"""PDF, Word and e-mail, and the documents that cannot be read. All the text is model-written."""

import gzip
import mailbox
import re
import zipfile
import zlib
from datetime import datetime
from email.message import EmailMessage

import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, read


def pdf(*pages, trailer=""):
    """A PDF with these lines on each page. It has no table of offsets, which readers rebuild."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 20 100 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] {font} /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(text)} >>\nstream\n{text}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF"


def mail(body, subject="Keys", **headers):
    message = EmailMessage()
    for name, value in {"Subject": subject, **headers}.items():
        message[name] = value
    message.set_content(body, **({"subtype": "html"} if body.startswith("<") else {}))
    return message


def test_a_pdf_gives_its_pages_with_split_words_mended(load, write):
    pytest.importorskip("pypdfium2")
    table = load(write("Minutes.PDF", pdf(["an unbeliev-", "able fox", "ran"], [], ["blue hen"])))
    assert table["title"].to_pylist() == ["Minutes"]
    assert table["body"][0].as_py().split() == ["an", "unbelievable", "fox", "ran", "blue", "hen"]


def test_word_gives_tables_and_insertions_but_no_deletions(load, tmp_path):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.add_heading("Fox survey")
    document.add_paragraph("un").add_run("believable\tfox PLACE").bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["hen", "owl"], strict=True):
        cell.text = text
    document.save(tmp_path / "plain.docx")
    changes = (
        b"</w:t></w:r><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
    )
    with zipfile.ZipFile(tmp_path / "plain.docx") as plain, zipfile.ZipFile(tmp_path / "d.docx", "w") as changed:
        for name in plain.namelist():
            changed.writestr(
                name, plain.read(name).replace(b"fox PLACE", b"fox</w:t><w:br/><w:t>" + changes + b"<w:r><w:t>")
            )
    (row,) = load(tmp_path / "d.docx").to_pylist()
    assert (row["title"], row["body"]) == ("Fox survey", "Fox survey\nunbelievable\tfox\nnew\nhen\nowl")


def test_a_pdf_page_that_unzips_past_the_limit(load, write):
    pytest.importorskip("pypdfium2")
    packed = zlib.compress(b"BT /F 1 Tf (fox) Tj ET " * 2_000_000, 1).decode("latin-1")
    page = re.sub(
        r"(?s)/Length \d+ >>.*endstream", lambda _: f"/Filter /FlateDecode >>\nstream\n{packed}\nendstream", pdf([])
    )
    with pytest.raises(SourceError, match="unzips to over 30,000,000 bytes"):
        load(write("d.pdf", page.encode("latin-1")))


def test_every_unreadable_file_is_named_and_the_rest_can_be_loaded(load, write, tmp_path):
    pytest.importorskip("pypdfium2"), pytest.importorskip("docx")
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"
    faults = {
        "cut.docx": (b"PK\x03\x04 and no more", "is damaged"),
        "cut.pdf": ("%PDF-1.4\n1 0", "is damaged"),
        "cut.txt.gz": (gzip.compress(b"fox")[:-9], ": Compressed file ended"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        "locked.pdf": (pdf(["fox"], trailer=lock), "is encrypted"),
        "program": (b"\x7fELF\x02\x01\x01" + bytes(50), "is not utf-8 text"),
        "scan.pdf": (pdf([]), "has no text"),
        "signed.eml": ("Content-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
    }
    for name, (content, _) in faults.items():
        write(f"in/{name}", content)
    write("in/good.pdf", pdf(["red fox"]))
    named = ".*".join(f"{name} ?{cause}" for name, (_, cause) in faults.items())
    with pytest.raises(SourceError, match=f"(?s){named}.*--skip-unreadable"):
        load(tmp_path / "in")
    documents = read([tmp_path / "in"], SourceOptions(skip_unreadable=True))
    assert [row["body"] for batch in documents.batches() for row in batch.to_pylist()] == ["red fox"]
    assert all(name in documents.notes[0] for name in faults)


@pytest.mark.parametrize("options", [{"source_format": "text"}, {"lines": True}, {"source_format": "csv"}])
@pytest.mark.parametrize(
    "content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01ab", pdf(["fox"]), "body\nfox".encode("utf-16-le")]
)
def test_a_binary_file_is_not_text(load, write, content, options):
    with pytest.raises(SourceError, match=r"d\.bin is not latin-1 text.*binary"):
        load(write("d.bin", content), encoding="latin-1", **options)


def test_a_message_gives_its_subject_date_and_sender(load, write):
    message = mail("Café at noon", "Clés " * 30, From="Zoë <z@example.org>", Date="Mon, 01 Jan 2024 09:00:00 +0100")
    message.add_alternative("<p>the same in HTML</p>", subtype="html")
    message.add_attachment("an attachment", filename="a.txt")
    (row,) = load(write("d.eml", bytes(message).replace(b"\n", b"\r\n")), keep=("date", "sender")).to_pylist()
    assert row | {"id": None} == {
        "id": None,
        "title": ("Clés " * 30).strip(),
        "body": "Café at noon",
        "date": datetime(2024, 1, 1, 8),
        "sender": "Zoë <z@example.org>",
    }


@pytest.mark.parametrize(
    "body",
    [
        "On the hook.\n\nOn Mon, 1 Jan 2024 at 09:00, Zoë\n<z@example.org> wrote:\n\n> Where?\n>> Keys\n",
        "Zoë writes:\n> Where?\nOn the hook.",
        "On the hook.\nOn Monday, Zoë wrote:\n> Where?",
        "On the hook.\n\n-----Original Message-----\nWhere?",
        "On the hook.\n\n________________\nFrom: Zoë\nSent: Monday\n\nWhere?",
        "<p>On the hook.</p><div>On Monday, Zoë wrote:<br></div><blockquote><p>Where?</p></blockquote>",
    ],
)
def test_quoted_replies_are_left_out_unless_forwarded(load, write, body):
    assert load(write("d.eml", bytes(mail(body))))["body"].to_pylist() == ["On the hook."]
    assert "Where?" in load(write("d.eml", bytes(mail(body, "Fwd: Keys"))))["body"][0].as_py()


def test_an_itinerary_is_no_quote(load, write):
    body = "Your trip\nFrom: Paris\nDate: Monday\nSeat: 4"
    assert load(write("d.eml", bytes(mail(body))))["body"].to_pylist() == [body]


@pytest.mark.parametrize("header", [b"", b"Content-Type: text/plain; charset=unknown-8bit\n", b"Date: never\n"])
def test_mail_that_breaks_the_rules(load, write, header):
    (row,) = load(write("d.eml", header + "Subject: Clés\nFrom: <<\n\ncafé".encode()), keep=("date",)).to_pylist()
    assert (row["title"], row["body"], row["date"]) == ("Clés", "café", None)


def test_a_message_keeps_its_id_when_the_mailbox_changes(load, tmp_path):
    def saved(name, *bodies):
        box = mailbox.mbox(tmp_path / name)
        for body in bodies:
            box.add(mail(body))
        box.close()
        return {row["body"]: row["id"] for row in load(tmp_path / name).to_pylist()}

    before, after = saved("a.mbox", "fox", "From the den\nhen"), saved("b.mbox", "From the den\nhen", "owl")
    assert before["From the den\nhen"] == after["From the den\nhen"]
    assert len({*before.values(), *after.values()}) == 3


@pytest.mark.parametrize(
    ("front_matter", "title"),
    [
        ("---\ntitle: >\n  Garden\n\n  plans\ntags: [a\n---", "Garden plans"),
        ("---\n# a comment\ntitle: 'It''s 1.10' # why\n---", "It's 1.10"),
        ("---\ntitle: Re: keys\n---", "Re: keys"),
        ("---\ntitle: [Draft] Keys\n---", "[Draft] Keys"),
        ("---\ntitle:\nday: 1\n---", "d"),
        ('+++\ntitle = "Caf\\u00e9"\n+++', "Café"),
    ],
)
def test_titles_in_front_matter(load, write, front_matter, title):
    (row,) = load(write("d.md", f"{front_matter}\nPlant the bulbs.".replace("\n", "\r\n"))).to_pylist()
    assert (row["title"], row["body"]) == (title, "Plant the bulbs.")


def test_self_closing_tags_in_xhtml(load, write):
    page = (
        '<html xmlns="x"><head><title/><script src="a"/></head><body><div hidden=""/><p>red<br/>fox</p></body></html>'
    )
    assert load(write("d.xhtml", page))["body"].to_pylist() == ["red\nfox"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mailbox_with_any_line_ends_and_a_message_twice(load, write, line_end):
    message = "From a@example.org Mon Jan  1 09:00:00 2024\nMessage-ID: <{}>\n\n{}\n> elk\n\n".format
    text = "\ufeff" + message(1, "fox\nFrom the den") + message(2, "hen") + message(2, "hen, by a list")
    assert load(write("d.mbox", text.replace("\n", line_end)))["body"].to_pylist() == ["fox\nFrom the den", "hen"]
