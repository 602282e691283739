from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from kbpassess.accounts.credentials import use_token
from kbpassess.accounts.models import ApiToken, User


class HashedTokenAuthentication(TokenAuthentication):
    """Reads `Authorization: Token ...` as Django REST Framework does, but looks the token up by its digest."""

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = use_token(key)
        if token is None:
            raise AuthenticationFailed("That token is not valid.")
        return token.user, token
