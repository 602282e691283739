from django.urls import path

from kbpassess.api import views

urlpatterns = [
    path("next/", views.lease_item, name="api-next"),
    path("judgments/", views.record_judgment, name="api-judgments"),
]
