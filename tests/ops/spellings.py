"""Paths that nginx must keep private, and other ways to write them."""

PRIVATE = [
    ("POST", "/internal/engine/ready"),
    ("GET", "/engine/metrics"),
    ("GET", "/console/metrics"),
    ("POST", "/engine/v1/sandbox/attempts/a1/autoplay"),
    ("POST", "/economy/v1/sandbox/ads/t1/watch"),
    ("GET", "/console/sandbox-sign-in"),
]


def spellings(path):
    yield from (path.upper(), f"{path}/", f"{path}?x=/v1/", f"{path}#x", f"{path}%00", f"{path}%0A")
    yield from (f"{path};x", f"{path}/../../../../../../../engine/v1/x", f"http://127.0.0.1{path}")
    for detour in ("/..", "/%2e%2e", "/%252e%252e", "%2f..", "/..;"):
        yield f"/engine/v1{detour}{detour}{path}"
    for at, letter in enumerate(path):
        forms = [f"%{ord(letter):02x}", f"%25{ord(letter):02x}"]
        forms += ["//", "/./", "/x/../", "\\", "/%2e/"] if letter == "/" else []
        yield from (path[:at] + form + path[at + 1 :] for form in forms)
