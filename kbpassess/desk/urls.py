from django.urls import path

from kbpassess.desk import sync

urlpatterns = [path("sync/", sync.sync, name="sync")]
