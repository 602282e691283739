from django.urls import path

from kbpassess.slots import views

urlpatterns = [
    path("slots/", views.list_slots, name="slots"),
    path("slots/new/", views.edit_slot, name="add-slot"),
    path("slots/<int:pk>/", views.edit_slot, name="edit-slot"),
    path("slots/<int:pk>/delete/", views.delete_slot, name="delete-slot"),
    path("slots/adopt/", views.adopt_slots, name="adopt-slots"),
    path("slots/preset/", views.load_preset, name="load-preset"),
    path("slots/slots.csv", views.download_slots, name="slots-table"),
]
