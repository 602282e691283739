from django.urls import path

from kbpassess.team import views

urlpatterns = [
    path("assignments/", views.show_assignments, name="assignments"),
    path("assignments/sharing/", views.set_sharing, name="set-sharing"),
    path("assignments/assign/", views.assign_units, name="assign"),
    path("assignments/deal/", views.deal_units, name="deal-out"),
    path("leases/<int:pk>/release/", views.release_lease, name="release-lease"),
    path("returns/", views.send_work_back, name="send-work-back"),
    path("returns/<int:pk>/undo/", views.restore_work, name="restore-work"),
    path("checks/", views.show_checks, name="checks"),
    path("checks/add/", views.add_checks, name="add-checks"),
    path("checks/<int:pk>/remove/", views.remove_check, name="remove-check"),
    path("practice/", views.practise, name="practice"),
]
