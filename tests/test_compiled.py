from datetime import timedelta

from django.utils import timezone

from kbpassess.accounts.models import User
from kbpassess.compiled import compiled


def test_a_query_is_built_once_and_answers_for_each_calls_own_values(db):
    built = []

    @compiled
    def read(names, barred, since):
        built.append(1)
        users = User.objects.filter(username__in=names, is_active=True, date_joined__gt=since).exclude(pk__in=barred)
        return users.order_by("pk")

    ann, odd, cal = (User.objects.create(username=name) for name in ("ann", "o'%s", "cal"))
    earlier, later = timezone.now() - timedelta(hours=1), timezone.now() + timedelta(hours=1)
    assert read(["ann", "o'%s", "cal"], [cal.pk], earlier) == [ann, odd]
    assert read(["cal"], [ann.pk, odd.pk], earlier) == [cal]
    assert read(["cal"], [ann.pk], later) == []
    assert len(built) == 1
    assert read(["ann"], [], earlier) == [ann]
    assert read([], [ann.pk], earlier) == []
