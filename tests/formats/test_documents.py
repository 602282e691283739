import pytest

NEWS = '<DOC id="NW_1.0" type="story" >\n<TEXT>\nTarn &amp; Søn\n</TEXT>\n</DOC>'
WEB = "<DOC>\n<DOCID> web-2 </DOCID>\n<DOCTYPE>usenet</DOCTYPE>\n</DOC>"
FORUM = '<doc id="df-3">\n<post id="p1">a < b</post>\n</doc>'


def test_each_genre_is_cut_out_raw(read):
    contents = read({"docs/a.sgm": f"{NEWS}\n{WEB}\n", "docs/deep/b": FORUM, "again.sgm": NEWS})
    assert contents.documents == {"NW_1.0": NEWS, "web-2": WEB, "df-3": FORUM}
    assert not contents.report.problems


def test_windows_line_ends_are_kept_and_noted(read, only_problem):
    contents = read({"docs.sgm": NEWS.replace("\n", "\r\n")})
    assert contents.documents == {"NW_1.0": NEWS.replace("\n", "\r\n")}
    assert "note: Lines end in CR LF" in only_problem(contents)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{NEWS}\n{WEB[:-6]}", ":6: error: The document that starts here never ends"),
        (f"{NEWS[:-6]}{WEB}", ":1: error: The document that starts here never ends"),
        (f"{NEWS}\n</DOC>", ":6: error: This </DOC> closes no document"),
        ("<DOC>text</DOC>", ":1: error: The document has no id"),
        (f"{NEWS}\n{NEWS.replace('Tarn', 'Tern')}", ":6: error: Two different documents"),
        ("Plain words.", "error: The file holds no documents"),
        ('{"id": "D1", "text": "a"}\n{"id": "D2"', ":2: error: The line is not valid JSON"),
        ('{"id": "D1", "body": "a"}', ':1: error: The line has no "id" or no "text"'),
        ('{"id": "D1", "text": "\\u0000"}', ":1: error: Document “D1” holds a NUL"),
        ('{"id": "D1", "text": "\\ud800"}', "half of a surrogate pair"),
    ],
)
def test_bad_documents_are_refused_with_their_line(read, only_problem, text, expected):
    assert expected in only_problem(read({"docs/a": text}))
