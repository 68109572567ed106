"""Text files."""

import os
import unicodedata

from charset_normalizer import from_bytes

from impprob.core.errors import InputError, LimitError

MAX_BYTES = 50_000_000


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None:
        raise InputError("the file is not text; save it as UTF-8")
    return unicodedata.normalize("NFC", str(decoded))
