"""Who may use each route. A route that is not listed here fails the tests, and adding it takes one line.

A row reads: route names, the least role, the task that has them (or both), and the key in `objects` of each
further argument in their address. The names of API routes start with `api-`.
`tests/access/conftest.py` makes the objects.
"""

from typing import NamedTuple

MEMBER, ADMIN = "assessor", "admin"
SLOTS, LINKS, BOTH = "slots", "links", "both"

_ROWS = [
    ("overview guidelines sync api-next api-judgments", MEMBER, BOTH),
    ("guidelines-version", MEMBER, BOTH, "version"),
    ("settings people edit-guidelines files upload-files jobs scores export", ADMIN, BOTH),
    ("choose-base delete-evaluation api-delete-evaluation", ADMIN, BOTH),
    ("change-role reset-password remove-person", ADMIN, BOTH, "member"),
    ("cancel-job retry-job", ADMIN, BOTH, "job"),
    ("revoke-invitation", ADMIN, BOTH, "invitation"),
    ("upload map-columns discard-upload", ADMIN, BOTH, "upload"),
    ("edit-run", ADMIN, BOTH, "run"),
    ("download", ADMIN, BOTH, "file"),
    # Slot filling
    ("judge history kits next-board", MEMBER, SLOTS),
    ("item evidence document", MEMBER, SLOTS, "item"),
    ("kit board", MEMBER, SLOTS, "kit"),
    ("pool model choose-order train restore-weights progress change-audit replay validation", ADMIN, SLOTS),
    ("experiment-file", ADMIN, SLOTS, "result"),
    ("slots add-slot adopt-slots load-preset slots-table", ADMIN, SLOTS),
    ("api-slot-definitions api-awaiting-slots api-adopt-slots api-load-preset api-slots-table", ADMIN, SLOTS),
    ("edit-slot delete-slot api-slot", ADMIN, SLOTS, "slot"),
    # Linking
    ("review link-history search-base names next-name search-clusters pairs", MEMBER, LINKS),
    ("review-item review-document review-alike", MEMBER, LINKS, "item"),
    ("name-board", MEMBER, LINKS, "name"),
    ("pair-documents", MEMBER, LINKS, "pair"),
    ("links linker choose-method train-linker diagnose-linker choose-all-nil", ADMIN, LINKS),
    # The API of both tasks
    ("api-evaluation api-guidelines api-actions", MEMBER, BOTH),
    ("api-guideline", MEMBER, BOTH, "version"),
    ("api-hold", MEMBER, BOTH, "item"),
    ("api-settings api-revise-guidelines api-people api-invitations", ADMIN, BOTH),
    ("api-uploads api-runs api-jobs api-bases", ADMIN, BOTH),
    ("api-person api-reset-password", ADMIN, BOTH, "member"),
    ("api-invitation", ADMIN, BOTH, "invitation"),
    ("api-upload api-map-columns api-discard-upload", ADMIN, BOTH, "upload"),
    ("api-run", ADMIN, BOTH, "run"),
    ("api-job api-cancel-job api-retry-job", ADMIN, BOTH, "job"),
    ("api-export-file", ADMIN, BOTH, "file"),
    # The API of slot filling
    ("api-slots api-queries api-tally api-kits api-own-verdicts", MEMBER, SLOTS),
    ("api-kit", MEMBER, SLOTS, "kit"),
    ("api-response api-evidence", MEMBER, SLOTS, "item"),
    ("api-response-record", ADMIN, SLOTS, "item"),
    ("api-pool api-export api-model api-rankings api-training api-progress api-audit", ADMIN, SLOTS),
    ("api-experiments api-replay api-validation", ADMIN, SLOTS),
    ("api-experiment-file", ADMIN, SLOTS, "result"),
    # The API of linking
    ("api-own-links api-entries api-names api-clusters api-next-pair", MEMBER, LINKS),
    ("api-mention api-mention-document api-alike", MEMBER, LINKS, "item"),
    ("api-name", MEMBER, LINKS, "name"),
    ("api-mention-record", ADMIN, LINKS, "item"),
    ("api-mentions api-linker api-train-linker api-diagnose-linker api-all-nil", ADMIN, LINKS),
    # Team
    ("practice api-practice", MEMBER, BOTH),
    ("assignments set-sharing assign deal-out send-work-back checks add-checks", ADMIN, BOTH),
    ("api-sharing api-assignments api-deal-out api-leases api-returns", ADMIN, BOTH),
    ("api-check-plan api-checks api-pick-checks", ADMIN, BOTH),
    ("release-lease remove-check api-lease api-check", ADMIN, BOTH, "item"),
    ("restore-work api-return", ADMIN, BOTH, "action"),
    # Quality
    ("my-record api-my-record", MEMBER, BOTH),
    ("agreement assessors adjudication undo-ruling api-quality api-cases api-rule api-uphold api-reopen", ADMIN, BOTH),
    ("case api-case", ADMIN, BOTH, "item"),
    # Dashboard and releases
    ("dashboard coverage api-dashboard api-coverage", ADMIN, BOTH),
    ("releases release-changes api-releases api-release-changes", ADMIN, BOTH),
    ("api-release", ADMIN, BOTH, "release"),
    ("release-file api-release-file", ADMIN, BOTH, "release released"),
    # Leaderboard
    ("scores-comparison scores-parts scores-errors scores-report", ADMIN, BOTH),
    ("api-scores api-scores-parts api-scores-errors api-scores-comparison api-scores-report", ADMIN, BOTH),
    ("scores-table api-scores-table", ADMIN, BOTH, "table"),
]

FOR_USERS = {"home", "add-evaluation", "change-password", "logout", "tokens", "revoke-token"}
FOR_USERS |= {"api-docs", "api-schema", "api-evaluations", "api-tokens", "api-token"}
FOR_USERS |= {"provider-connect"}
FOR_USERS |= {"undo-deletion", "api-deleted", "api-undo-deletion"}
FOR_ANYONE = {"login", "set-password", "invitation", "health", "provider", "provider-callback", "provider-join"}


class Route(NamedTuple):
    name: str
    role: str
    task: str
    argument: str | None = None


ROUTES = [Route(name, *rest) for names, *rest in _ROWS for name in names.split()]


def select(task, role=None):
    return [route for route in ROUTES if route.task in (task, BOTH) and role in (None, route.role)]
