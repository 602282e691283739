from django.contrib.auth import views
from django.urls import path, reverse_lazy

from kbpassess.accounts.views import list_tokens, revoke_token

_HOME = reverse_lazy("home")

urlpatterns = [
    path("login/", views.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", views.LogoutView.as_view(), name="logout"),
    path("tokens/", list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", revoke_token, name="revoke-token"),
    path(
        "password/",
        views.PasswordChangeView.as_view(template_name="accounts/change_password.html", success_url=_HOME),
        name="change-password",
    ),
    path(
        "password/<uidb64>/<token>/",
        views.PasswordResetConfirmView.as_view(
            template_name="accounts/set_password.html",
            success_url=_HOME,
            post_reset_login=True,
            post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
        ),
        name="set-password",
    ),
]
