from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from kbpassess.api import evaluations, tokens
from kbpassess.api.reference import show_reference

_SUBJECTS = ["evaluations", "people", "files", "jobs", "judging", "pool", "model", "mentions", "linker", "clusters"]
_APPS = ["slots", "team", "quality", "dashboard", "releases", "leaderboard"]
_MODULES = [*(f"api.{subject}" for subject in _SUBJECTS), *(f"{app}.api" for app in _APPS)]

urlpatterns = [
    path("", show_reference, name="api-docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    *tokens.urlpatterns,
    evaluations.LISTING,
    *evaluations.DELETED,
    *(path("evaluations/<str:name>/", include(f"kbpassess.{module}")) for module in _MODULES),
]
