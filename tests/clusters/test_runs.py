from kbpassess.clusters import jobs, running
from kbpassess.clusters.models import Clusterer
from kbpassess.jobs.queue import request_job
from tests.clusters.conftest import advise_by_document
from tests.clusters.vesks import FILES, START, confirm, find_board, merge, move, read_groups, read_ids
from tests.links import marsh
from tests.links.marsh import finish, upload

GOLD = "a\tNILbaker\tPER\nd\tNILbaker\tPER\nx\tNILbaker\tPER\nb\tNILother\tPER\n"


def test_an_admin_is_offered_clustering_without_a_base(empty, admin):
    upload(admin, FILES)
    assert "Cluster every mention as NIL" in admin.read("overview").text
    assert "Cluster every mention as NIL" not in admin.post("choose-all-nil").text
    finish(empty)
    assert find_board(empty).name.size == 6


def test_ids_survive_new_mentions(clustered, admin):
    ids = read_ids(clustered)
    upload(admin, {"queries.xml": marsh.write_queries({"g": ("Ivo Vesk", "D3")})})
    assert read_ids(clustered) == ids | {"g": ids["f"]}


def test_gold_clusters_come_out_under_their_names_until_a_person_overrules_them(clustered, admin, assessor):
    upload(admin, {"links.tab": GOLD})
    assert [read_ids(clustered)[q] for q in "adxb"] == ["NILbaker"] * 3 + ["NILother"]
    move(assessor, "d", to="b")
    request_job(clustered, "cluster")
    finish(clustered)
    assert [read_ids(clustered)[q] for q in "ad"] == ["NILbaker", "NILother"]
    sources = {line[0]: line.split("\t")[-1] for line in admin.download("sources.tsv").splitlines()}
    assert [sources[q] for q in "xdf"] == ["import", "person", "model"]


def test_a_gold_id_that_we_had_given_out_does_not_join_strangers(clustered, admin):
    taken = read_ids(clustered)["x"]
    upload(admin, {"links.tab": f"f\t{taken}\tPER\n"})
    assert (read_groups(clustered), read_ids(clustered)["f"]) == (START, taken)


def test_a_run_does_not_overwrite_an_edit_made_meanwhile(clustered, assessor, monkeypatch):
    def edit_and_advise(*arguments):
        merge(assessor, "f", "a")
        return advise_by_document(*arguments)

    monkeypatch.setattr(running, "advise", edit_and_advise)
    running.cluster_name(clustered, find_board(clustered).name.pk, jobs.open_corpus(clustered), None)
    assert read_groups(clustered) == "abcf de xy"


def test_weights_are_learned_once_enough_pairs_are_decided(clustered, assessor, monkeypatch):
    monkeypatch.setattr(jobs, "learn", lambda lessons: {"seen": [len(said) for _, said in lessons]})
    Clusterer.objects.update(next_lesson=6)
    confirm(assessor)
    finish(clustered)
    assert Clusterer.objects.values_list("weights", "next_lesson").get() == ({"seen": [6]}, 9)


def test_clusters_follow_links_to_and_from_nil(empty, admin, assessor):
    upload(admin, marsh.FILES)
    cluster = read_ids(empty)["EL3"]
    linked = assessor.act("link-cluster", cluster=cluster, link="E1")
    assert read_ids(empty)["EL3"] == "E1"
    finish(empty)
    assessor.act("undo", target=linked)
    assert read_ids(empty)["EL3"] == cluster
    assessor.act("link", item=marsh.find(empty, "EL2").pk, link="NIL")
    finish(empty)
    assert [len(column.members) for column in find_board(empty, "EL2").clusters] == [1]
