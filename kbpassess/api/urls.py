from django.urls import include, path

from kbpassess.api import views

_APPS = ["team", "quality", "dashboard", "releases", "leaderboard"]

urlpatterns = [
    path("next/", views.lease_item, name="api-next"),
    path("judgments/", views.record_judgment, name="api-judgments"),
    *(path("", include(f"kbpassess.{app}.api")) for app in _APPS),
]
