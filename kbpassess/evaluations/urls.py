from django.urls import path

from kbpassess.evaluations.views import evaluations, guidelines, people

urlpatterns = [
    path("settings/", evaluations.edit_settings, name="settings"),
    path("delete/", evaluations.confirm_deletion, name="delete-evaluation"),
    path("people/", people.list_people, name="people"),
    path("people/<int:pk>/role/", people.change_role, name="change-role"),
    path("people/<int:pk>/remove/", people.remove_person, name="remove-person"),
    path("people/<int:pk>/password/", people.reset_password, name="reset-password"),
    path("invitations/<int:pk>/revoke/", people.revoke_invitation, name="revoke-invitation"),
    path("guidelines/", guidelines.show_guidelines, name="guidelines"),
    path("guidelines/<int:version>/", guidelines.show_guidelines, name="guidelines-version"),
    path("guidelines/edit/", guidelines.edit_guidelines, name="edit-guidelines"),
]
