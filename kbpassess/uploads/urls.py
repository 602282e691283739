from django.urls import path

from kbpassess.uploads import views

urlpatterns = [
    path("files/", views.list_files, name="files"),
    path("files/upload/", views.upload_files, name="upload-files"),
    path("files/<int:pk>/", views.show_upload, name="upload"),
    path("runs/<int:pk>/", views.edit_run, name="edit-run"),
]
