from kbpassess.evaluations.models import Evaluation


def test_a_card_shows_context_reformulation_relations_and_evidence(assessor, mentions):
    card = assessor.sync(cards=[])["cards"][0]["html"]
    for part in [
        '<mark class="mention">Quill</mark>',
        "the fullest name in the document",
        "A &lt;i&gt;poet&lt;/i&gt;.",
        "birthplace <bdi>Dremmel</bdi>",
        "same name",
        "Quill Press",
    ]:
        assert part in card


def test_confidence_waits_for_the_setting_and_run_names_are_for_admins(assessor, admin, mentions):
    page = assessor.read("review-item", mentions["first"]).text
    assert "73%" not in page
    assert "secretteam" not in page
    assert "secretteam" in admin.read("review-item", mentions["first"]).text
    Evaluation.objects.update(show_confidence=True)
    assert "73%" in assessor.read("review-item", mentions["first"]).text


def test_a_missing_document_proposal_or_base_is_explained(assessor, mentions, read_links):
    page = assessor.read("review-item", mentions["lost"]).text
    assert "has no context" in page
    assert "has not reached this mention" in page
    assert "not in this evaluation" in assessor.read("review-document", mentions["lost"]).text

    Evaluation.objects.update(base=None)
    assert "no knowledge base yet" in assessor.read("review-item", mentions["first"]).text
    assert assessor.read("search-base", q="Quill").context["options"] == []
    assessor.act("link", item=mentions["first"], link="NIL")
    assert read_links() == {"first": ("NIL", "PER")}


def test_search_puts_the_exact_name_before_a_more_popular_entry(assessor, mentions):
    def search(text):
        return [option.id for option in assessor.read("search-base", q=text).context["options"]]

    assert search("dremmel") == ["E3", "E4"]
    assert search("Quill Pr")[0] == "E2"
    assert search("") == search('"(*\0') == []


def test_history_lists_ones_own_links_and_an_admin_sees_every_event(assessor, colleague, admin, mentions):
    assessor.act("link", item=mentions["first"], link="E3")
    assessor.act("link", item=mentions["town"], link="NIL")
    assessor.act("flag", item=mentions["first"], note="Odd")

    def list_titles(person, **filters):
        return [title for _, _, title in person.read("link-history", **filters).context["rows"]]

    assert list_titles(assessor) == ["NIL", "Dremmel"]
    assert list_titles(assessor, q="quill") == list_titles(assessor, link="entry") == ["Dremmel"]
    assert list_titles(colleague) == []
    assert "Someone else decided" in colleague.read("review-item", mentions["first"]).text
    events = admin.read("review-item", mentions["first"]).context["events"]
    assert [event.text for event in events] == ["Dremmel (GPE)", "Flagged: Odd"]
