"""Ways in that need no mail server: API tokens, and links that set a password."""

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from kbpassess.accounts.models import ApiToken, User, make_secret
from kbpassess.errors import Refusal


def ensure_user(username: str) -> User:
    """Return the user of that name, creating one with no password if there is none."""
    user = User.objects.filter(username=username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        try:
            user.full_clean()
        except ValidationError as error:
            raise Refusal(f"{username!r} cannot be a user name. {' '.join(error.messages)}") from error
        user.save()
    return user


def issue_token(user: User) -> str:
    secret, digest = make_secret()
    ApiToken.objects.create(user=user, digest=digest)
    return secret


def make_password_path(user: User) -> str:
    """Return a path that sets the user's password. It works once, for three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])
