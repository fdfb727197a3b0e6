"""Text files, which are UTF-8."""

from pathlib import Path

from minicomm.files.atomic import replacing

MAX_BYTES = 200_000_000  # a season of commentaries is about 5 MB
SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
DOCUMENT_SUFFIXES = (".docx", ".doc", ".odt", ".pages", ".pdf", ".rtf")


def read_text(path: str | Path) -> str:
    """The file's text, without a byte order mark, and with every line ending as "\\n"."""
    path = Path(path)
    size = path.stat().st_size
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        raise ValueError(f"{path}: a spreadsheet; save it as CSV, in UTF-8")
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise ValueError(f"{path}: a formatted document; save it as plain text, in UTF-8")
    if size > MAX_BYTES:
        raise ValueError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from None
    if "\0" in text:
        raise ValueError(f"{path}: not UTF-8 text (it holds null bytes); save it as UTF-8")
    return text


def write_text(path: str | Path, text: str) -> None:
    """Write the file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
