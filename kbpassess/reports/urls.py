from django.urls import path

from kbpassess.reports import views

urlpatterns = [
    path("", views.show_overview, name="overview"),
    path("pool/", views.show_pool, name="pool"),
    path("scores/", views.show_scores, name="scores"),
    path("export/", views.show_export, name="export"),
    path("export/<str:file>", views.download, name="download"),
]
