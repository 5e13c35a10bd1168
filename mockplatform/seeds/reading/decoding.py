"""Decodes the bytes of a user's file to text."""

from typing import NamedTuple

lazy import chardet

from mockplatform.seeds.diagnostics import ParseError

_UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1251", "cp932", "gb18030", "cp949")
"""cp1250 and cp1254 are excluded, because chardet confuses them with cp1252."""
_WORKBOOK_TYPES = {
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "an Excel workbook",
    "application/vnd.oasis.opendocument.spreadsheet": "an OpenDocument spreadsheet",
    "application/x-ole-storage": "an Excel workbook or another Office file",
    "application/zip": "an Excel workbook or another ZIP archive",
}


class DecodedText(NamedTuple):
    """A file's text, with a warning if the encoding that was used may be wrong."""

    text: str
    warning: str | None = None


def decode_text(content: bytes, encoding: str | None = None, *, advice: str = "Save it as UTF-8.") -> DecodedText:
    """Decode `content` as `encoding`, or else as chardet detects. `advice` ends each message about the encoding.

    A detected code page always gives a warning: chardet's confidence is as high for a file that mixes two encodings, or
    has one row in another code page, as for a file that it reads correctly.
    """
    detection = chardet.detect(
        content,
        include_encodings=_UNICODE_ENCODINGS + _CODE_PAGES,
        max_bytes=len(content) + 1,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if workbook_type := _WORKBOOK_TYPES.get(detection["mime_type"] or ""):
        raise ParseError(f"This is {workbook_type}, not text. Save the sheet as CSV UTF-8.")
    detected = detection["encoding"] or ""
    codec = encoding or detected or "utf-8"
    try:
        text = content.decode(codec).removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else None
        raise ParseError(f"This is not valid text in the encoding {codec}. {advice}", line) from None
    if not encoding and detected in _CODE_PAGES:
        return DecodedText(text, f"This is not UTF-8. The encoding {codec} is assumed, and may be wrong. {advice}")
    if encoding and detected.startswith("utf") and not encoding.startswith("utf"):
        return DecodedText(text, f"This is read as {encoding}, but appears to be {detected}. Remove 'encoding'.")
    return DecodedText(text)
