from django.urls import path

from kbpassess.leaderboard import views

urlpatterns = [
    path("scores/", views.show_scores, {"page": "runs"}, name="scores"),
    path("scores/compare/", views.show_scores, {"page": "comparison"}, name="scores-comparison"),
    path("scores/parts/", views.show_scores, {"page": "parts"}, name="scores-parts"),
    path("scores/errors/", views.show_scores, {"page": "errors"}, name="scores-errors"),
    path("scores/<str:table>.csv", views.download_table, name="scores-table"),
    path("scores/report/", views.download_report, name="scores-report"),
]
