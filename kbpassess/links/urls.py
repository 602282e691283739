from django.urls import path

from kbpassess.links.views import linker, mentions

urlpatterns = [
    path("links/", mentions.list_links, name="links"),
    path("linker/", linker.show_linker, name="linker"),
    path("linker/method/", linker.choose_method, name="choose-method"),
    path("linker/train/", linker.train, name="train-linker"),
    path("linker/diagnose/", linker.diagnose, name="diagnose-linker"),
    path("linker/base/", linker.choose_base, name="choose-base"),
    path("linker/all-nil/", linker.choose_all_nil, name="choose-all-nil"),
]
