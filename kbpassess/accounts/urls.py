from django.contrib.auth import views
from django.urls import path, reverse_lazy

from kbpassess.accounts import provider_views
from kbpassess.accounts.models import User
from kbpassess.accounts.views import SetPasswordView, list_tokens, revoke_token

_HOME = reverse_lazy("home")

urlpatterns = [
    path(
        "login/",
        views.LoginView.as_view(template_name="accounts/login.html", extra_context={"has_users": User.objects.exists}),
        name="login",
    ),
    path("logout/", views.LogoutView.as_view(), name="logout"),
    path("tokens/", list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", revoke_token, name="revoke-token"),
    path(
        "password/",
        views.PasswordChangeView.as_view(template_name="accounts/change_password.html", success_url=_HOME),
        name="change-password",
    ),
    path("password/<uidb64>/<token>/", SetPasswordView.as_view(), name="set-password"),
    path("provider/", provider_views.leave, name="provider"),
    path("provider/callback/", provider_views.come_back, name="provider-callback"),
    path("provider/connect/", provider_views.connect, name="provider-connect"),
    path("provider/join/<str:secret>/", provider_views.join, name="provider-join"),
]
