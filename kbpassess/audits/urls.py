from django.urls import path

from kbpassess.audits import views

urlpatterns = [
    path("progress/", views.show_progress, name="progress"),
    path("progress/audit/", views.change_audit, name="change-audit"),
]
