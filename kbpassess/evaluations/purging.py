"""Removes deleted evaluations for good, once their time is up. It may be interrupted, or run twice at once."""

import logging
import shutil
import threading
import time
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, models, transaction
from django.utils import timezone

from kbpassess.bases.models import Base
from kbpassess.evaluations.models import UNDO_PERIOD, Evaluation
from kbpassess.work.bulk import take_turns
from linking.base.folders import list_indexes, locate_files

logger = logging.getLogger(__name__)

PURGE_EVERY_SECONDS = 3600
_ROWS_A_TURN = 900


def start_purger() -> None:
    """It is no job, because a job is a row of the evaluation."""
    threading.Thread(target=_purge_forever, name="purger", daemon=True).start()


def purge_expired() -> None:
    for evaluation in Evaluation.objects.filter(deleted_at__lte=timezone.now() - UNDO_PERIOD):
        for path in evaluation.uploads.values_list("path", flat=True):
            if not Path(path).is_absolute():  # Files that a command imported are the user's own.
                shutil.rmtree(settings.HOME / path, ignore_errors=True)
        _give_up_base(evaluation)
        _purge(Evaluation.objects.filter(pk=evaluation.pk))


def _give_up_base(evaluation: Evaluation) -> None:
    """Remove its knowledge base, unless another evaluation links to it."""
    with transaction.atomic():
        Evaluation.objects.filter(pk=evaluation.pk).update(base=None)
        unused = Base.objects.filter(pk=evaluation.base_id or 0, evaluations=None).first()
        if unused is None:
            return
        unused.delete()
    for folder in [locate_files(settings.HOME, unused.checksum), *list_indexes(settings.HOME, unused.checksum)]:
        shutil.rmtree(folder, ignore_errors=True)


def _purge(rows: models.QuerySet[Any]) -> None:
    """Delete the rows a turn at a time, each after all that refer to it. `delete()` would take one long turn."""
    model = rows.model
    fields = model._meta.get_fields(include_parents=False, include_hidden=True)
    relations = [field for field in fields if isinstance(field, models.ManyToOneRel)]
    for ids in take_turns(list(rows.values_list("pk", flat=True)), _ROWS_A_TURN):
        for relation in relations:
            referring = relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": ids})
            if relation.on_delete is models.SET_NULL:
                referring.update(**{relation.field.name: None})
            else:
                _purge(referring)
        model._base_manager.filter(pk__in=ids)._raw_delete(connection.alias)


def _purge_forever() -> None:
    while True:
        try:
            purge_expired()
        except Exception as error:  # The database is down; the next round goes on from here.
            logger.warning("Deleted evaluations cannot be purged for now: %s", error)
        connection.close()
        time.sleep(PURGE_EVERY_SECONDS)
