from django.urls import path

from kbpassess.ranking import views

urlpatterns = [
    path("model/", views.show_model, name="model"),
    path("model/order/", views.choose_order, name="choose-order"),
    path("model/train/", views.train, name="train"),
    path("model/restore/", views.restore_weights, name="restore-weights"),
]
