from django.urls import path

from kbpassess.dashboard import views

urlpatterns = [
    path("dashboard/", views.show_dashboard, name="dashboard"),
    path("dashboard/coverage/", views.show_coverage, name="coverage"),
]
