"""The weakness classes of code-reading tasks: coarse, so that two careful readers choose the same one."""

import re

CLASSES: dict[str, tuple[int, ...]] = {
    "access-control": (284, 269, 285, 287, 288, 290, 294, 305, 306, 613, 639, 862, 863),
    "code-injection": (94, 95, 1336),
    "command-injection": (78, 77, 88),
    "cross-site-request-forgery": (352,),
    "cross-site-scripting": (79, 80, 83, 87),
    "denial-of-service": (400, 405, 407, 409, 674, 770, 789, 834, 835, 1333),
    "header-injection": (93, 113),
    "information-exposure": (200, 201, 209, 212, 312, 522, 532),
    "insecure-file-creation": (377, 59, 61, 276, 378, 379, 732),
    "missing-verification": (345, 295, 297, 347, 354),
    "open-redirect": (601,),
    "path-traversal": (22, 23, 24, 29, 35, 36, 73),
    "request-smuggling": (444,),
    "server-side-request-forgery": (918,),
    "sql-injection": (89,),
    "timing-leak": (208, 203, 385),
    "unsafe-deserialization": (502,),
    "weak-cryptography": (327, 326, 328, 329, 330, 331, 335, 338, 916),
    "xml-external-entities": (611, 776, 827),
}
"""Each class with the CWE numbers that belong to it, the most general first."""

DEFINITIONS = {
    "access-control": "a check of who the caller is, or of what they may do, is missing or can be passed",
    "code-injection": "input is evaluated as code or as a template, or chooses what code is called",
    "command-injection": "input becomes part of another program's command line",
    "cross-site-request-forgery": "another site can make a user's browser act with that user's rights",
    "cross-site-scripting": "input becomes markup or script in a page",
    "denial-of-service": "input causes a crash, a hang, or a use of time or memory out of all proportion",
    "header-injection": "input adds or forges a header of a request or a response",
    "information-exposure": "private data is logged, left behind or given to the wrong party",
    "insecure-file-creation": "a file is made in a shared place, or with permissions that are too wide",
    "missing-verification": "a signature or a certificate is not checked, or is checked wrongly",
    "open-redirect": "input sends a user's browser on to another site",
    "path-traversal": "input names a file outside the intended folder",
    "request-smuggling": "two servers can disagree on where a request ends",
    "server-side-request-forgery": "input chooses an address that the server then fetches",
    "sql-injection": "input becomes part of an SQL statement",
    "timing-leak": "how long the code takes depends on a secret",
    "unsafe-deserialization": "loading data, such as a pickle or YAML, can build any object",
    "weak-cryptography": "a cipher, a hash or a source of random numbers is too weak for its use",
    "xml-external-entities": "an XML parser resolves the entities that a document defines",
}
"""As the prompts give them."""

_OTHER_NAMES = {
    "csrf": "cross-site-request-forgery",
    "xss": "cross-site-scripting",
    "dos": "denial-of-service",
    "redos": "denial-of-service",
    "ssrf": "server-side-request-forgery",
    "sqli": "sql-injection",
    "xxe": "xml-external-entities",
    "broken-access-control": "access-control",
    "crlf-injection": "header-injection",
    "directory-traversal": "path-traversal",
    "http-request-smuggling": "request-smuggling",
    "information-disclosure": "information-exposure",
    "insecure-deserialization": "unsafe-deserialization",
    "os-command-injection": "command-injection",
    "timing-attack": "timing-leak",
    "xml-external-entity": "xml-external-entities",
}

_HEDGE = r"\b(?:or|and|also|else|maybe|perhaps|possibly|alternatively)\b"
"""The words with which an answer brings in a second guess."""


def weakness_class(spelling: object) -> str | None:
    """The one class that a name or a CWE number stands for. A remark may follow, if it names no other."""
    if not isinstance(spelling, str | int):
        return None
    text = re.sub(r"\bcwe[-: ]*([0-9]+)", r",\1,", str(spelling).lower())
    parts = re.split(rf"[(),;/|:\u2013\u2014]| - |{_HEDGE}", text)
    first, *remarks = [_class_of(part) for part in parts if part.strip(" `.")] or [None]
    return first if set(remarks) <= {first, None} else None


def _class_of(text: str) -> str | None:
    name = "-".join(re.findall(r"[^\s_`.-]+", text)).replace("isation", "ization")
    if number := re.fullmatch(r"(?:cwe[-:]*)?([0-9]{1,5})", name):
        return next((key for key, numbers in CLASSES.items() if int(number[1]) in numbers), None)
    return name if name in CLASSES else _OTHER_NAMES.get(name)
