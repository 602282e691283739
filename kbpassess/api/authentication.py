from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from kbpassess.accounts.models import ApiToken, User, digest_secret


class HashedTokenAuthentication(TokenAuthentication):
    """Reads `Authorization: Token ...` as Django REST Framework does, but looks the token up by its digest."""

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.select_related("user").filter(digest=digest_secret(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("That token is not valid.")
        return token.user, token
