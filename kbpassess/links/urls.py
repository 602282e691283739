from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [
    path("links/", RedirectView.as_view(pattern_name="files"), name="links"),
    path("linker/", RedirectView.as_view(pattern_name="files"), name="linker"),
]
