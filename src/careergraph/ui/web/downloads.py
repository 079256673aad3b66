"""Naming what the browser saves."""

import re
import unicodedata


def file_name(*parts: str | None) -> str:
    text = unicodedata.normalize("NFKD", " ".join(filter(None, parts))).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:100]


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
