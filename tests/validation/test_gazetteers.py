import pytest
from hypothesis import given
from hypothesis import strategies as st

from validation.gazetteers import LABELS, fits_type, label_filler
from validation.slots import FILLER_TYPES


@pytest.mark.parametrize(
    ("filler", "labels"),
    [
        ("chicago", {"city"}),
        ("Queensland", {"state"}),
        ("the U.K.", {"country"}),
        ("Vice-President of Sales", {"title"}),
        ("Irish-American", {"origin"}),
        ("Kurds", {"origin"}),
        ("Roman Catholic", {"religion"}),
        ("José Brandt", {"person"}),
        ("John Brandt University", {"organization"}),
        ("Harbour Holdings Ltd.", {"organization"}),
        ("yesterday's rain", set()),
    ],
)
def test_fillers_are_labelled_by_the_lists_that_hold_them(filler, labels):
    assert label_filler(filler) == labels


@pytest.mark.parametrize(
    ("filler_type", "good", "bad"),
    [
        ("country", "Peru", "Texas"),
        ("city", "Lima", "Peru"),
        ("state", "Texas", "Chicago"),
        ("origin", "Peru", "Chicago"),
        ("date", "3 March 1998", "Marching"),
        ("date", "1998-XX-XX", "42"),
        ("number", "about 4,000", "May 1998"),
        ("url", "www.example.org", "example"),
        ("person", "Ada Brandt", "Brandt Bank"),
        ("organization", "Brandt Bank", "1998"),
        ("title", "head coach", "France"),
        ("religion", "Sunni Islam", "Labour"),
    ],
)
def test_a_filler_of_another_type_does_not_fit(filler_type, good, bad):
    assert (fits_type(good, filler_type), fits_type(bad, filler_type)) == (True, False)


@pytest.mark.parametrize(
    ("filler", "filler_type"),
    [("Little Snoring", "city"), ("Lincoln", "person"), ("French", "country"), ("cancer", "cause"), ("1", "text")],
)
def test_nothing_is_said_where_the_lists_cannot_tell(filler, filler_type):
    assert fits_type(filler, filler_type) is None


@given(st.text(), st.sampled_from(FILLER_TYPES))
def test_any_text_can_be_checked(filler, filler_type):
    assert label_filler(filler) <= set(LABELS)
    assert fits_type(filler, filler_type) in (True, False, None)
