import pytest

from linking.names import compare_names, find_mentions, find_phrase, fold


def test_case_spacing_and_composition_do_not_tell_fillers_apart():
    assert fold(" INE\u0302S\n Straße") == fold("inês strasse") != fold("ines strasse")


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Dr. Ivo Vesk", "Vesk", True),
        ("Orvia Harbour Board", "O.H.B.", True),
        ("Inês Valadouro", "Ines Valadoura", True),
        ("2031-XX-XX", "2031-03-09", True),
        ("2031-04-XX", "2031-03-09", False),
        ("Ivo Vesk", "Pia Vesk", False),
        ("1200000 workers", "1300000 workers", False),
        ("?", "Ivo", False),
    ],
)
def test_names_are_alike_only_where_they_may_name_one_thing(first, second, alike):
    assert bool(compare_names(first, second)) == bool(compare_names(second, first)) == alike


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("at Osk &amp;\nSons.", "Osk & Sons", ["Osk &amp;\nSons"]),
        ("IVO and Ivo, Ilona", "Ivo", ["Ivo"]),
        ("IVO and Ilona", "Ivo", ["IVO"]),
        ("他住在北京市", "北京", ["北京"]),
        ("a (b) c", "(b)", ["(b)"]),
        ("anything", " ", []),
    ],
)
def test_a_phrase_is_found_as_the_document_spells_it(text, phrase, found):
    assert [text[a:b] for a, b in find_phrase(text, phrase)] == found


def test_a_surname_is_a_mention_unless_it_follows_another_first_name():
    text = "Maren Quill met Ada Quill. Then Ms. Quill left."
    assert find_mentions(text, "Maren Quill", "PER") == [(0, 11), (36, 41)]
