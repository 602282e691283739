import pytest
from hypothesis import given
from hypothesis import strategies as st

from linking.places import find_countries, find_places, identify_country, name_country


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *[(name, "US") for name in ("U.S.", "the United States", "AMERICAN")],
        *[(name, "GB") for name in ("UK", "Britain", "Welsh")],
        ("Russia", "RU"),
        ("Turkey", "TR"),
        ("Soviet Union", "SU"),
        ("French", "FR"),
        ("Chinese", "CN"),
        ("Cote d’Ivoire", "CI"),
        *[(name, "") for name in ("Paris", "of Peru", "and", "")],
    ],
)
def test_a_country_is_known_by_name_alias_or_adjective(name, code):
    assert identify_country(name) == code


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("Krakow", {"PL"}),
        ("Bavaria", {"DE"}),
        ("Hunan Province", {"CN"}),
        ("Paris, Texas", {"US"}),
        ("Georgia", {"GE", "US"}),
        ("Lebanon", {"LB"}),
    ],
)
def test_places_lie_in_their_countries(name, codes):
    assert find_countries(name) == codes


def test_the_largest_city_of_a_name_comes_first():
    assert [place.state for place in find_places("Portland")[:2]] == ["Oregon", "Maine"]


def test_a_countrys_usual_name_comes_first():
    assert name_country("NL")[:2] == ["Netherlands", "Holland"]
    assert name_country("??") == []


@given(st.text())
def test_any_text_can_be_looked_up(text):
    assert all(len(place.country) == 2 for place in find_places(text))
