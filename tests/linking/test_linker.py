"""The index, reformulation, candidates and the default linker, on a tiny base that the shipped model never saw."""

import numpy as np
import pytest

from linking.base.building import build_index
from linking.base.index import KnowledgeBase
from linking.base.lead import infer_kind, list_given_names
from linking.candidates import MOST_CANDIDATES
from linking.cases import study
from linking.linker import link_mentions, train_linker
from linking.network import apply_networks, soften, train_networks
from linking.records import NIL, Entry, Link, LinkRun, Mention
from linking.reformulation import locate, reformulate

ENTRIES = [
    Entry(
        "E1",
        "Marta Quill",
        text="Marta Quill (born 1950) is a poet who writes sonnets.",
        relations=(("born_in", "E3"), ("x", "gone")),
    ),
    Entry("E2", "Marta Quill", "Marta Quill (sailor)", "Marta Quill is a sailor who won the yacht regatta."),
    Entry("E3", "Dremmel", text="Dremmel, formerly Oldharbour, is a town in Orvia.", aliases=("Dremmel-on-Sea",)),
    Entry("E4", "Harbour Workers Union", type="ORG"),
    Entry("E5", "Netherlands", text="The Netherlands is a country in Europe."),
    *(Entry(f"S{n}", f"Dremmel Street {n}", text="It is a street.") for n in range(100)),
]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bases") / "index"
    assert build_index(iter(ENTRIES), folder) == len(ENTRIES)
    return KnowledgeBase(folder)


def link(base, name, text, **options):
    return link_mentions(base, [Mention("Q", name, "D")], {"D": text}, **options)["Q"]


@pytest.mark.parametrize(("entries", "cause"), [([], "no entries"), (ENTRIES[:1] * 2, "Two entries have the id E1")])
def test_a_refused_base_leaves_nothing_behind(tmp_path, entries, cause):
    with pytest.raises(ValueError, match=cause):
        build_index(entries, tmp_path / "index")
    assert not list(tmp_path.iterdir())


def test_entries_come_back_typed_and_related_only_to_what_exists(base):
    assert [base.get(entry).type for entry in ("E1", "E3", "E4")] == ["PER", "GPE", "ORG"]
    assert base.name_relations(base.get("E1"), 5) == [("born in", "Dremmel")]
    assert base.get("gone") is None


@pytest.mark.parametrize(
    ("typed", "first"),
    [("dremmel", "E3"), ("harbour wor", "E4"), ("E2", "E2"), ("Netherlnads", "E5"), ("Marta Quill", "E1")],
)
def test_search_puts_exact_matches_first(base, typed, first):
    assert base.search(typed, 5)[0].id == first


@pytest.mark.parametrize("typed", ["", " ", '"(*', "id:E1 OR \\", "\0", "x" * 5000])
def test_search_takes_no_syntax(base, typed):
    assert base.search(typed, 5) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Orvia Rovers is a county cricket club in Orvia.", "team"),
        ("Ilo Varn (3 May 1901 – 2 June 1980) wrote about a town.", "person"),
        ("Ship of Fools is a 1965 drama film.", "work"),
        ("", ""),
    ],
)
def test_the_first_sentence_tells_the_kind(text, kind):
    assert infer_kind(text) == kind


def test_the_first_sentence_gives_other_names():
    text = "The Harbour Workers Union (HWU), also known as the Dockers, is a union."
    assert list_given_names(text) == ["The Harbour Workers Union", "HWU", "Dockers"]


@pytest.mark.parametrize(
    ("name", "text", "fuller"),
    [
        ("Quill", "Senator Marta Ann Quill spoke. Marta Quill left, and Quill waved.", "Marta Ann Quill"),
        ("HWU", "The Harbour Workers Union (HWU) met.", "Harbour Workers Union"),
        ("HWU", "HWU (Harbour Workers Union) met.", "Harbour Workers Union"),
        ("DPU", "The Deckhands and Pilots Union met. DPU voted.", "Deckhands and Pilots Union"),
        ("BRECKENRIDGE", "BRECKENRIDGE, Colorado 2008-01-03 Snow fell.", "BRECKENRIDGE, Colorado"),
        ("Dremmel", "They swam in Lake Dremmel, near Dremmel.", "Dremmel"),
        ("France", "France, Spain and Italy agreed.", "France"),
    ],
)
def test_a_name_is_reformulated_from_its_document(name, text, fuller):
    assert reformulate(Mention("Q", name, "D"), text)[0] == fuller


@pytest.mark.parametrize("seed", range(20))
def test_a_mention_is_located_in_any_text_whatever_its_offsets(seed):
    random = np.random.default_rng(seed)
    text = " ".join(random.permutation([*random.choice(["é", "山", "(", "St.", "\n", "of", "A"], 60), "Varn"]))
    mention = Mention("Q", "Varn", "D", *sorted(random.integers(300, size=2).tolist()))
    assert text[slice(*locate(mention, text))] == "Varn"
    assert reformulate(mention, text)[0].endswith("Varn")


@pytest.mark.parametrize(
    ("name", "entry", "origin"),
    [
        ("DREMMEL", "E3", "name"),
        ("Dremmel on Sea", "E3", "alias"),
        ("Workers Union", "E4", "inclusion"),
        ("Marta Qill", "E1", "edit distance"),
        ("H.W.U.", "E4", "initials"),
        ("Dutch", "E5", "adjective"),
        ("Oldharbour", "E3", "given"),
    ],
)
def test_each_source_finds_its_candidate_and_their_number_is_bounded(base, name, entry, origin):
    (case,) = study(base, [Mention("Q", name, "missing")], {})
    assert origin in case.candidates[case.find(entry)].origins
    assert len(case.candidates) <= MOST_CANDIDATES


def test_context_tells_namesakes_apart_and_is_given_as_evidence(base):
    sailor = link(base, "Marta Quill", "The sailor Marta Quill won the regatta in her yacht.")
    poet = link(base, "Quill", "The poet Marta Quill read her sonnets in Dremmel. Then Quill left.")
    assert (sailor.link, poet.link, poet.name, poet.type) == ("E2", "E1", "Marta Quill", "PER")
    assert "regatta" in " ".join(sailor.choices[0].evidence)
    assert "Related, and in the document: Dremmel." in poet.choices[0].evidence


@pytest.mark.parametrize(("name", "label"), [("Peter Osk", "PER"), ("Osk Shipping Company", "ORG")])
def test_a_name_that_the_base_lacks_is_nil_with_a_type(base, name, label):
    proposal = link(base, name, f"Yesterday {name} said no.")
    assert (proposal.link, proposal.type) == (NIL, label)
    assert 0.5 < proposal.confidence < 1


@pytest.mark.parametrize("name", ["?", "the", "山", "A " * 200])
def test_any_name_gets_an_answer(base, name):
    assert link(base, name, f"<DOC> {name} </DOC>").link == NIL


def test_other_systems_votes_move_the_choice_but_an_unknown_entry_is_no_vote(base):
    def vote(entry):
        return link(
            base, "Marta Quill", "Marta Quill came.", runs=[LinkRun(name, {"Q": Link(entry)}) for name in "abcd"]
        )

    assert (vote("E1").link, vote("E2").link) == ("E1", "E2")
    assert vote("gone") == link(base, "Marta Quill", "Marta Quill came.")


def test_corrections_carry_over_to_the_same_name_in_other_documents(base):
    mentions = [Mention(f"Q{n}", "Workers Union", f"D{n}") for n in range(8)]
    documents = {mention.docid: "The Workers Union met." for mention in mentions}
    before = link(base, "Workers Union", "A Workers Union strike.")
    wanted = "E4" if before.link == NIL else NIL
    weights = train_linker(base, mentions, documents, {mention.id: Link(wanted) for mention in mentions})
    assert link(base, "Workers Union", "A Workers Union strike.", weights=weights).link == wanted


def test_networks_learn_a_choice_that_no_straight_line_makes():
    random = np.random.default_rng(0)
    features, group = {name: random.choice([-1.0, 1.0], 400) for name in "ab"}, np.arange(400)
    labels = features["a"] != features["b"]
    chances = soften(group, apply_networks(train_networks(features, group, labels), features))
    assert ((chances > 0.5) == labels).all()
