import numpy as np
import pytest

from kbpassess.clusters import running
from linking.clustering.guided import Advice
from linking.clustering.questions import Question
from tests.clusters.vesks import FILES
from tests.links import marsh


def advise_by_document(block, constraints, weights):
    """Heeds no constraint, so that whatever is obeyed is the application's doing."""
    _, labels = np.unique([mention.docid for mention in block.mentions], return_inverse=True)
    return Advice(labels, np.full(len(labels), 0.2), [Question(0, len(labels) - 1, len(labels))])


@pytest.fixture
def clustered(empty, admin, monkeypatch):
    """The evaluation of `vesks`, with a cluster for each document."""
    monkeypatch.setattr(running, "advise", advise_by_document)
    marsh.upload(admin, FILES)
    admin.post("choose-all-nil")
    marsh.finish(empty)
    return empty
