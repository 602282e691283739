"""An OpenID Connect provider on loopback. It vouches for any subject, and can be made to issue faulty tokens."""

import json
import secrets
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "kbpassess", "a-test-secret"
FORM = '<form method="post"><label>Subject <input name="sub"></label><button>Authorise</button></form>'


def make_key():
    return RSAKey.generate_key(parameters={"kid": "only"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        addresses = {"authorization_endpoint": "authorise", "token_endpoint": "token", "jwks_uri": "keys"}
        if self.path == "/.well-known/openid-configuration":
            self.answer(200, {"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in addresses.items()})
        elif self.path == "/keys":
            self.answer(200, {"keys": [self.server.public_key]})
        else:
            self.answer(200, FORM)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self.redeem(form)
            return
        asked, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex()
        self.server.grants[code] = asked, form
        self.answer(302, "", Location=f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")

    def redeem(self, form):
        asked, claims = self.server.grants.pop(form["code"])
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        client = "Basic " + b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if (self.headers["Authorization"], challenge) != (client, asked["code_challenge"]):
            self.answer(401, {"error": "invalid_client"})
            return
        now = int(time.time())
        usual = {"iss": self.server.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 600, "nonce": asked["nonce"]}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, usual | claims | self.server.faults, self.server.key)
        self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        is_page = isinstance(body, str)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html" if is_page else "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def run_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.key, server.grants, server.faults = make_key(), {}, {}
        server.public_key = server.key.as_dict(private=False)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
