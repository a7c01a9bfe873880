"""The admin token that the sandbox prints. Liveops accepts it only while it is a sandbox."""

import hmac

from tilefall_kit.settings import Settings


def sandbox_token(settings: Settings) -> str:
    secret = settings.service_secrets[0].encode()
    return "tfs_" + hmac.new(secret, b"sandbox staff", "sha256").hexdigest()[:40]
