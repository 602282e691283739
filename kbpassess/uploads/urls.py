from django.urls import path

from kbpassess.evaluations.access import split_by_task
from kbpassess.uploads import preview, views

urlpatterns = [
    path("files/", views.list_files, name="files"),
    path("files/upload/", views.upload_files, name="upload-files"),
    path("files/<int:pk>/", views.show_upload, name="upload"),
    path("files/<int:pk>/columns/", preview.map_columns, name="map-columns"),
    path("files/<int:pk>/discard/", preview.discard_upload, name="discard-upload"),
    path("runs/<int:pk>/", split_by_task(slots=views.edit_run, links=views.edit_link_run), name="edit-run"),
]
