import secrets
from hashlib import sha256

from django.contrib.auth.models import AbstractUser
from django.db import models


def make_secret() -> tuple[str, str]:
    """Return a new secret and its digest. Only the digest is stored, so a copy of the database opens nothing."""
    secret = secrets.token_hex(24)
    return secret, digest_secret(secret)


def digest_secret(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    is_organiser = models.BooleanField(default=False, help_text="May create evaluations without belonging to one.")


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    label = models.CharField("What is it for?", max_length=100, blank=True)
    last_used_at = models.DateTimeField(null=True, help_text="Kept to within ten minutes.")


class Identity(models.Model):
    """Who an OpenID Connect provider says a user is. Names and e-mail addresses change hands; a subject never does."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]
