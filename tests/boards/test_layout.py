from types import SimpleNamespace

from kbpassess.boards.layout import COLUMNS, choose_shown
from kbpassess.clusters.boards import Column, Member


def make_column(code, doubts, start=0):
    members = [Member(SimpleNamespace(pk=pk), doubt, False) for pk, doubt in enumerate(doubts, start)]
    return Column(code, "", [], False, members, 0)


def test_a_long_column_shows_its_surest_and_its_most_doubtful():
    [shown] = choose_shown([make_column("A", [0] * 4990 + [0.3] * 9 + [0.9])], more=[], moved=[])
    assert [member.mention.pk for member, _ in shown.members] == [0, 1, 2, 4999, 4990, 4991, 4992, 4993]
    assert [is_doubtful for _, is_doubtful in shown.members] == [False] * 3 + [True] * 5
    assert (shown.hidden, shown.hidden_doubtful) == (4992, 5)


def test_more_is_shown_of_the_column_asked_for_and_a_moved_mention_stays_in_view():
    columns = [make_column("A", [0] * 100), make_column("B", [0] * 100, 100)]
    first, second = choose_shown(columns, more=["A", "A"], moved=["199"])
    assert (len(first.members), len(second.members), second.members[-1][0].mention.pk) == (56, 9, 199)


def test_late_columns_are_shown_on_request_or_for_a_moved_mention():
    columns = [make_column(str(pk), [0], pk) for pk in range(100)]
    assert [shown.cluster.id for shown in choose_shown(columns, more=[], moved=["99"])][-2:] == ["47", "99"]
    assert len(choose_shown(columns, more=[COLUMNS], moved=[])) == 72
