import numpy as np
from scipy.stats import rankdata

from validation.features.columns import indicate_cases, measure
from validation.features.votes import rank_values
from validation.live import learner


def test_shared_rows_add_up_as_if_written_out():
    columns = indicate_cases(["ab", "", "bbc", "ab"], list)
    full = np.array([[1, 1, 0], [0, 0, 0], [0, 2, 1], [1, 1, 0]])
    assert columns.patterns.shape == (3, 3)
    by_column, by_row = np.array([2.0, 3, 5]), np.array([7.0, 11, 13, 17])
    for form in (columns, measure(dict(zip("abc", full.T, strict=True)))):
        assert form.names == ["a", "b", "c"]
        assert (form.sum_rows(by_column) == full @ by_column).all()
        assert (form.square().sum_columns(by_row) == by_row @ full**2).all()
        assert (form.select(np.array([3, 2])).matrix.toarray() == full[[3, 2]]).all()


def test_ranks_agree_with_scipy():
    values = np.random.default_rng(0).integers(9, size=40) / 8
    assert (rank_values(values) == rankdata(values)).all()


def test_of_too_many_verdicts_the_fit_samples_early_and_late_alike(monkeypatch):
    monkeypatch.setattr(learner, "MOST_ROWS", 100)
    is_late = np.arange(1000) >= 500
    model = learner.Learner({"slot": indicate_cases(is_late.tolist(), lambda late: [str(late)])}, [(is_late, {})])
    odds = model.fit({"nothing": np.zeros(1000)}, np.arange(1000), is_late).odds
    assert odds[0] < -1
    assert odds[-1] > 1
