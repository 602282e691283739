from django.urls import path

from kbpassess.evaluations.access import split_by_task
from kbpassess.links.views import mentions, results
from kbpassess.reports import views

urlpatterns = [
    path("", split_by_task(slots=views.show_overview, links=mentions.show_overview), name="overview"),
    path("pool/", views.show_pool, name="pool"),
    path("export/", split_by_task(slots=views.show_export, links=results.show_export), name="export"),
    path("export/<str:file>", views.download, name="download"),
]
