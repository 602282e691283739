from kbpassess.clusters.storing import add_pairs, store_places, summarise_name
from tests.clusters.vesks import FILES, confirm, find_board, merge, move, read_ids
from tests.links import marsh


def read_board(person):
    return person.read("name-board", find_board(person.evaluation).name.pk).text


def list_titles(person, **filters):
    return [name.title for name in person.read("names", **filters).context["page"]]


def test_names_are_searched_and_filtered_by_state(clustered, assessor):
    assert list_titles(assessor) == ["Ivo Vesk", "Una Osk"]
    assert list_titles(assessor, q="osk") == ["Una Osk"]
    confirm(assessor)
    assert list_titles(assessor, state="confirmed") == ["Ivo Vesk"]
    assert list_titles(assessor, state="awaiting") == ["Una Osk"]


def test_the_next_name_is_not_one_that_a_colleague_holds(clustered, assessor, colleague):
    colleague.sync(hold=find_board(clustered).name.pk)
    assert assessor.post("next-name").context["board"].name.title == "Una Osk"
    assert "Held by a colleague" in assessor.read("names").text


def test_a_clash_offers_each_person_what_they_may_do(clustered, assessor, colleague, admin):
    move(assessor, "b")
    merge(colleague, "b", "a")
    assert list_titles(admin, state="clashing") == ["Ivo Vesk"]
    for person, offers in [(assessor, (True, False)), (admin, (False, True))]:
        html = read_board(person)
        assert "people disagree" in html
        assert ("Withdraw my answer" in html, "Settle as" in html) == offers


def test_a_contradiction_shows_every_answer_in_it(clustered, assessor):
    for ends, verdict in {"ad": "same", "df": "same", "af": "different"}.items():
        [pair] = add_pairs(clustered, [tuple(marsh.find(clustered, end).pk for end in ends)])
        assessor.act("answer", item=pair, verdict=verdict)
    html = read_board(assessor)
    assert "these 3 answers cannot all be true" in html
    assert html.count("Withdraw my answer") == 3


def test_a_search_leaves_out_the_cluster_that_it_is_for_and_labels_stay_text(clustered, assessor):
    ids = read_ids(clustered)
    assessor.act("label", cluster=ids["d"], label="<script>")
    reply = assessor.read("search-clusters", **{"q": "vesk", "for": ids["a"]})
    assert [cluster.id for cluster in reply.context["found"]] == [ids["d"], ids["f"]]
    for html in (reply.text, read_board(assessor)):
        assert "&lt;script&gt;" in html
        assert "<script>" not in html


def test_quick_mode_marks_both_mentions_and_counts_answers(clustered, assessor):
    card = assessor.sync(kind="pair", cards=[])["cards"][0]
    assert assessor.read("pair-documents", card["id"]).text.count('<mark class="mention"') == 2
    assessor.act("answer", item=card["id"], verdict="different")
    marsh.finish(clustered)
    assert assessor.read("pairs").context["judged"] == 1


def test_a_board_says_where_a_document_is_missing(empty, admin):
    marsh.upload(admin, {"queries.xml": FILES["queries.xml"]})
    admin.post("choose-all-nil")
    marsh.finish(empty)
    assert "The document is missing" in read_board(admin)


def test_a_split_mention_keeps_a_mark_when_another_follows_it(clustered, assessor):
    assert "by a person" not in read_board(assessor).lower()
    move(assessor, "b")
    split, follower = (marsh.find(clustered, query_id).placing for query_id in "bc")
    store_places(clustered, {}, {follower.pk: split.cluster_id}, None)
    summarise_name(clustered, split.name_id)
    cards = {card.partition('"')[0]: card for card in read_board(assessor).split('<li id="item-')}
    assert "Set apart by a person" in cards[str(split.pk)]
    assert "by a person" not in cards[str(follower.pk)].partition("</li>")[0].lower()
