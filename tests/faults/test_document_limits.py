"""The limits of PDF and DOCX, just under and far over."""

import os
import zlib
from io import BytesIO
from textwrap import wrap
from zipfile import ZipFile

import pytest

from tests.docs.test_readers_office import PROSE, docx, paragraph, pdf
from tests.faults.capped import MB, capped, prose

pytestmark = pytest.mark.slow


def pdf_pages(count):
    lines = wrap(prose(200_000).replace("#", ""), 90)
    rows = range(45 if count < 10_000 else 1)
    return pdf(
        [
            [(PROSE, 50, 750 - 12 * row, lines[(page * 45 + row) % len(lines)]) for row in rows]
            for page in range(count)
        ]
    )


def pdf_bytes(size):
    start, end = pdf_pages(10).split(b"trailer")
    return b"%b999 0 obj\n<</Length %d>>\nstream\n%b\nendstream\nendobj\ntrailer%b" % (
        (start, size, os.urandom(size), end)
    )


def docx_xml(size):
    """As Word writes it, with most of the XML spent on the form of short runs."""
    run = '<w:r><w:rPr><w:rFonts w:ascii="Arial"/><w:sz w:val="22"/></w:rPr><w:t>{} </w:t></w:r>'
    texts = prose(20_000).split("\n\n")[1::2]
    block = "".join(f"<w:p>{''.join(map(run.format, wrap(text, 40)))}</w:p>" for text in texts)
    return docx(block * (size // len(block)))


def docx_prose(size):
    block = "".join(map(paragraph, prose(200_000).split("\n\n")))
    return docx(block * (size // len(block)))


def docx_empty_paragraphs(size):
    return docx(paragraph("Socks") + "<w:p/>" * (size // 6))


def docx_bytes(size):
    content = BytesIO(docx_prose(MB))
    with ZipFile(content, "a") as archive:
        archive.writestr("word/media/image1.png", os.urandom(size))
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "under", "over", "refusal"),
    [
        (pdf_pages, 5000, 100_000, "5,000 pages"),
        (pdf_bytes, 99_000_000, 400 * MB, "100 MB"),
        (docx_xml, 49_900_000, 500 * MB, "50 MB"),
        (docx_prose, 49_900_000, 200 * MB, "50 MB"),
        (docx_empty_paragraphs, 49_900_000, 500 * MB, "50 MB"),
        (docx_bytes, 99_000_000, 400 * MB, "100 MB"),
    ],
)
def test_a_document_is_read_up_to_its_limit_and_keeps_its_text_past_it(
    bare_repo, make, under, over, refusal
):
    name = f"manual.{make.__name__.partition('_')[0]}"
    bare_repo.write({name: make(under)})
    assert capped(bare_repo, "docs", "add", name).startswith("Added")

    bare_repo.write({name: make(over)})
    said = capped(bare_repo, "docs", "update")

    assert refusal in said and "No change" in said, said


def test_a_small_pdf_that_unpacks_past_all_memory_is_named_and_the_rest_go_on(bare_repo):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * MB) for _ in range(2000)) + packer.flush()
    stream = b"<</Length %d/Filter/FlateDecode>>\nstream\n%b" % (len(packed), packed)
    content = pdf([[]]).replace(b"<</Length 0>>\nstream\n", stream)
    bare_repo.write({"docs/big.pdf": content, "docs/guide.md": "# Guide\n\nWash socks cold.\n"})

    said = capped(bare_repo, "docs", "add", "docs")

    assert "big.pdf: " in said and "Added docs to this project: 1 page" in said, said
