from django.urls import path

from kbpassess.releases import views

urlpatterns = [
    path("releases/", views.list_releases, name="releases"),
    path("releases/changes/", views.show_changes, name="release-changes"),
    path("releases/<int:pk>/<str:file>", views.download, name="release-file"),
]
