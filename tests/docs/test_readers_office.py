"""PDF, DOCX and RTF, from small files that are written here."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from devmem.docs.readers.docx import package
from devmem.docs.readers.formats import UnreadableDocumentError, read_document
from devmem.docs.readers.gaps import gap_in
from devmem.records.docs import Document


def pdf(pages, outline=(), trailer=""):
    """A page is a list of (font, x, y, text), or SCAN. The outline is one of (title, page)."""
    first_entry = 4 + 2 * len(pages)
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        f"<</First {first_entry} 0 R>>" if outline else "<<>>",
    ]
    fonts = "".join(f"/{f}<</Type/Font/Subtype/Type1/BaseFont/{f}>>" for f in (PROSE, CODE))
    for lines in pages:
        text = "\n".join(f"BT /{f} 10 Tf {x} {y} Td ({words}) Tj ET" for f, x, y, words in lines)
        text += "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI" * (lines is SCAN)
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        ]
    objects += (
        f"<</Title({title})/Dest[{4 + 2 * page} 0 R/Fit]/Next {first_entry + number} 0 R>>"
        for number, (title, page) in enumerate(outline, 1)
    )
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def docx(body, **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{xml}</w:{name}>")
    return content.getvalue()


def paragraph(text, properties="", style=""):
    properties += style and f'<w:pStyle w:val="{style}"/>'
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


PROSE, CODE = "Helvetica", "Courier"
SCAN = ()
PAGES = [
    [(PROSE, 50, 770, f"The manual, page {number}"), *lines, (PROSE, 300, 30, number)]
    for number, lines in enumerate(
        [
            [
                (PROSE, 50, 700, "1 Setup"),
                (PROSE, 50, 680, "Write the config-"),
                (PROSE, 50, 668, "uration file, and then"),
                (PROSE, 50, 656, "run it with"),
                (PROSE, 50, 644, "this:"),
                (CODE, 50, 632, "if a:"),
                (CODE, 74, 620, "b"),
            ],
            [(PROSE, 50, 700, "Still setup."), (PROSE, 50, 670, "2 Use"), (PROSE, 50, 650, "Go.")],
        ],
        1,
    )
]


def test_a_pdf_is_cut_by_its_outline_and_tidied():
    assert read_document(pdf(PAGES, [("Setup", 0), ("Use", 1)]), "a.pdf").markdown == (
        "# Setup\n\nWrite the configuration file, and then run it with this:\n\n"
        "```\nif a:\n    b\n```\n\nStill setup.\n\n# Use\n\nGo.\n"
    )


def test_a_pdf_without_an_outline_is_cut_by_page():
    markdown = read_document(pdf(PAGES), "a.pdf").markdown
    assert markdown.startswith("# Page 1\n\n1 Setup\n")
    assert markdown.endswith("# Page 2\n\nStill setup.\n\n2 Use\n\nGo.\n")


def test_a_docx_keeps_its_structure():
    styles = """
        <w:style w:styleId="U2"><w:name w:val="heading 2"/></w:style>
        <w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="U2"/></w:style>
        <w:style w:styleId="T"><w:name w:val="toc 1"/></w:style>
        <w:style w:styleId="C"><w:name w:val="Source Code"/></w:style>"""
    numbering = """
        <w:abstractNum w:abstractNumId="0"><w:lvl><w:numFmt w:val="decimal"/></w:lvl>
        </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"""
    step = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    row = f"<w:tr><w:tc>{paragraph('a')}</w:tc><w:tc>{paragraph('b') * 2}</w:tc></w:tr>"
    body = [
        paragraph("Handbook"),
        paragraph("Setup 2", style="T"),
        paragraph("Setup", style="Own"),
        paragraph("Open my_file", step),
        paragraph("Save", step),
        paragraph("# a", style="C"),
        paragraph("  b", style="C"),
        f"<w:tbl>{row * 2}</w:tbl>",
        "<w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins><w:r><w:t>New</w:t>"
        '<w:footnoteReference w:id="2"/></w:r></w:ins></w:p>',
    ]
    footnotes = f'<w:footnote w:id="2">{paragraph("Since May.")}</w:footnote>'
    content = docx("".join(body), styles=styles, numbering=numbering, footnotes=footnotes)
    assert read_document(content, "a.docx") == Document(
        "Handbook",
        "Handbook\n\n## Setup\n\n1. Open my_file\n\n2. Save\n\n```\n# a\n  b\n```\n\n"
        "| a | b b |\n| --- | --- |\n| a | b b |\n\nNew[2]\n\n[2] Since May.\n",
    )


def test_a_docx_that_unpacks_too_far_is_named(monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(UnreadableDocumentError, match="unpacks past the limit of 1 MB"):
        read_document(docx(paragraph("a" * 1_000_001)), "a.docx")


def test_rtf_keeps_headings_accents_and_tables():
    content = (
        rb"{\rtf1\ansi{\stylesheet{\s1\outlinelevel0 heading 1;}}\pard\s1\outlinelevel0 Caf\'e9\par"
        rb"\pard Hi \u-10179?\u-8704?\par a\cell b\cell\row c\cell d\cell\row}"
    )
    assert read_document(content, "a.rtf") == Document(
        "Café", "# Café\n\nHi 😀\n\n| a | b |\n| --- | --- |\n| c | d |\n"
    )


ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
BAD_FILES = {
    "scanned.pdf": (pdf([[]]), "run OCR"),
    "locked.pdf": (pdf(PAGES, trailer=ENCRYPTION), "encrypted"),
    "cut.pdf": (pdf(PAGES)[:60], "corrupt"),
    "empty.pdf": (b"", "corrupt"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
    "cut.docx": (docx("")[:80], "corrupt"),
    "broken.docx": (docx("<w:p>"), "corrupt"),
    "deep.docx": (docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "nested too deeply"),
    "text.rtf": (b"plain words", "not an RTF file"),
    "cut.rtf": (rb"{\rtf1 Some wo", "cut short"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named(name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UnreadableDocumentError, match=cause):
        read_document(content, name)


def test_scanned_pages_among_text_are_named_and_blank_ones_are_not(devmem, tmp_path):
    assert not gap_in(read_document(pdf([*PAGES, []]), "a.pdf"))
    (tmp_path / "a.pdf").write_bytes(pdf([PAGES[0], SCAN, [], SCAN, PAGES[1]]))
    done = devmem("docs", "add", tmp_path / "a.pdf")
    assert "a.pdf: only scans or pictures on pages 2, 4" in done.stderr and "Added" in done.stdout


def test_a_docx_table_keeps_rows_and_cells_that_are_in_content_controls():
    control = "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    a, b, c, d = (f"<w:tc>{paragraph(text)}</w:tc>" for text in "abcd")
    rows = f"<w:tr>{a}{b}</w:tr>" + control(f"<w:tr>{c}{control(d)}</w:tr>")
    markdown = read_document(docx(f"<w:tbl>{rows}</w:tbl>"), "a.docx").markdown
    assert markdown == "| a | b |\n| --- | --- |\n| c | d |\n"
