import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kbpassess.formats.text import decode, split_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@settings(derandomize=True, deadline=None, database=None)
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example(text="attaché\nЛада Тарн")
@example(text="<DOC>charset=windows-1252 \x91 é")
def test_unicode_is_never_taken_for_cp1252(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["é", "€ ™ ½ §§§", "plain\n" * 5000 + "Zoë’s"], ids=["short", "symbols", "long"])
def test_cp1252_is_read(text):
    assert decode(text.encode("cp1252")) == text


def test_lines_end_only_at_cr_and_lf_and_keep_their_numbers():
    assert split_lines("a\r\n\t\nb\u2028c\rd") == [(1, "a"), (3, "b\u2028c"), (4, "d")]
