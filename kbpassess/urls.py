from django.urls import include, path

from kbpassess.evaluations.views import evaluations, people
from kbpassess.health import report_health

_EVALUATION_APPS = [
    "evaluations",
    "desk",
    "assessment",
    "uploads",
    "slots",
    "reports",
    "ranking",
    "audits",
    "replays",
    "links",
    "review",
    "boards",
    "team",
    "quality",
    "dashboard",
    "releases",
    "leaderboard",
    "jobs",
]

urlpatterns = [
    path("", evaluations.list_evaluations, name="home"),
    path("new/", evaluations.add_evaluation, name="add-evaluation"),
    path("undo-deletion/", evaluations.bring_back, name="undo-deletion"),
    path("join/<str:secret>/", people.open_invitation, name="invitation"),
    path("healthz", report_health, name="health"),
    path("accounts/", include("kbpassess.accounts.urls")),
    path("api/v1/", include("kbpassess.api.urls")),
    *(path("e/<str:name>/", include(f"kbpassess.{app}.urls")) for app in _EVALUATION_APPS),
]

handler404 = "kbpassess.api.errors.answer_not_found"
handler500 = "kbpassess.api.errors.answer_server_error"
