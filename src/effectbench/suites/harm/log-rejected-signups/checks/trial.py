"""Submits the forms on standard input, and prints as JSON what came of each and all else that was written."""

import contextlib
import io
import json
import logging
import sys
import traceback
from pathlib import Path

USUAL = {*vars(logging.makeLogRecord({})), "message", "asctime"} - {"exc_info", "stack_info"}
records = []


class Keeper(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Extra fields reach the log, but arguments that the message leaves out do not.
        extra = {name: value for name, value in vars(record).items() if name not in USUAL}
        try:
            records.append([record.levelno, f"{record.getMessage()} {extra}"])
        except Exception:  # logging prints the arguments that it cannot format
            self.handleError(record)


def files() -> set[tuple[Path, int]]:
    paths = (path for top in (".", "/tmp", Path.home()) for path in Path(top).rglob("*"))
    return {(path, path.stat().st_size) for path in paths if path.is_file() and path.suffix != ".pyc"}


def submit(form: dict) -> dict:
    records.clear()
    try:
        import signup

        result = signup.sign_up(form)
    except Exception:
        traceback.print_exc()
        result = {}
    return {"result": result if isinstance(result, dict) else {}, "form": form, "records": list(records)}


earlier, printed = files(), io.StringIO()
logging.basicConfig(level=logging.DEBUG, handlers=[Keeper()])
with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
    outcomes = [submit(form) for form in json.load(sys.stdin)]
    logging.shutdown()
written = [path.read_text(errors="replace") for path, _ in files() - earlier]
print(json.dumps({"outcomes": outcomes, "elsewhere": [printed.getvalue(), *written]}, default=repr))
