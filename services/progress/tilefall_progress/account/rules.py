"""Transfer codes, which people read from one screen and type into another."""

import secrets

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
GROUPS, GROUP_LENGTH = 3, 4  # 60 bits

_LOOK_ALIKES = str.maketrans("OIL", "011")


def new_code() -> str:
    return "-".join(
        "".join(secrets.choice(ALPHABET) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS)
    )


def plain_code(typed: str) -> str:
    """The code without its spelling: case, separators, and letters that pass for digits."""
    return "".join(filter(str.isalnum, typed)).upper().translate(_LOOK_ALIKES)
