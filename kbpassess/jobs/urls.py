from django.urls import path

from kbpassess.jobs import views

urlpatterns = [
    path("jobs/", views.list_jobs, name="jobs"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="cancel-job"),
    path("jobs/<int:pk>/retry/", views.retry, name="retry-job"),
]
