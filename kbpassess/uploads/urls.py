from django.urls import path

from kbpassess.evaluations.access import split_by_task
from kbpassess.uploads import views

urlpatterns = [
    path("files/", views.list_files, name="files"),
    path("files/upload/", views.upload_files, name="upload-files"),
    path("files/<int:pk>/", views.show_upload, name="upload"),
    path("runs/<int:pk>/", split_by_task(slots=views.edit_run, links=views.edit_link_run), name="edit-run"),
]
