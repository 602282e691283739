from django.urls import path

from kbpassess.replays import views

urlpatterns = [
    path("replay/", views.show_replay, name="replay"),
    path("validation/", views.show_validation, name="validation"),
    path("experiments/<str:file>", views.download, name="experiment-file"),
]
