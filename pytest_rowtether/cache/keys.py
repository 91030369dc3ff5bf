"""Keys for what is kept."""

from xxhash import xxh3_128_hexdigest


def key_of(*parts: object) -> str:
    """A hash of values whose `repr` shows all that they hold."""
    return xxh3_128_hexdigest(repr(parts).encode(errors="surrogatepass"))
