import re
import shutil

import pytest

from kbpassess.formats.links.linking_set import read_linking
from linking.clustering.paper import methods
from tests.cli.test_experiments import run, split
from tests.cli.test_link import SAMPLE


@pytest.fixture
def cluster(tmp_path):
    def cluster(*arguments, status=0):
        result = run("cluster", *arguments, "--out", tmp_path / "out.tab", status=status)
        return result.stderr if status else split((tmp_path / "out.tab").read_text())

    return cluster


@pytest.mark.parametrize("options", [(), ("--train", SAMPLE), ("--method", "alink-maxent", "--train", SAMPLE)])
def test_every_query_gets_a_nil_cluster_in_file_order(cluster, options):
    rows = cluster(SAMPLE, *options)
    assert [row[0] for row in rows] == [mention.id for mention in read_linking(SAMPLE).mentions]
    assert all(re.fullmatch(r"NIL\d{5}", link) and kind and 0 < float(sure) <= 1 for _, link, kind, sure in rows)


def test_neither_the_gold_nor_the_base_matters(cluster, tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "bare", ignore=shutil.ignore_patterns("kb", "links.tab"))
    assert cluster(folder) == cluster(SAMPLE)


def test_an_unknown_method_is_answered_with_how_to_name_one(cluster):
    assert "ALGORITHM-SIMILARITY" in cluster(SAMPLE, "--method", "alink", status=2)


def test_a_name_too_large_for_the_method_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(methods, "MOST_MENTIONS", 1)
    assert "Use the default method" in cluster(SAMPLE, "--method", "macc", status=1)
