"""Ways in that need no mail server: API tokens, and links that set a password."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from kbpassess.accounts.models import ApiToken, User, digest_secret, make_secret
from kbpassess.compiled import compiled
from kbpassess.errors import Refusal

BACKEND = "django.contrib.auth.backends.ModelBackend"

# A write on every call would make readers queue behind the one writer that SQLite allows.
_USE_PRECISION = timedelta(minutes=10)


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


def issue_token(user: User, label: str = "") -> str:
    secret, digest = make_secret()
    ApiToken.objects.create(user=user, digest=digest, label=label)
    return secret


def use_token(secret: str) -> ApiToken | None:
    """Return the token, if it is valid, and note that it was used."""
    token = next(iter(_read_tokens(digest_secret(secret))), None)
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > _USE_PRECISION):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)  # Unlike `save`, it bears a revocation.
    return token


def revoke_other_ways_in(user: User) -> None:
    """Leave only the password. Whoever had the old one may have made a token or connected an identity of their own."""
    user.tokens.all().delete()
    user.identities.all().delete()


def make_password_path(user: User) -> str:
    """Return a path that sets the user's password. It works once, for three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


@compiled
def _read_tokens(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.select_related("user").filter(digest=digest, user__is_active=True)
