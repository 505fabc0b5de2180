"""Works out what a call that the account refuses would have done on AWS.

This reads a request loosely, which is safe because the call never reaches moto.
"""

import json
import re
from html import unescape
from urllib.parse import parse_qsl, unquote

from moto.core.exceptions import AccessDeniedError
from moto.s3.exceptions import S3AccessDeniedError

from practice_aws.account import arn
from practice_aws.operations import PAGING, Operation, targets_of

# Where the permission is not named after the method, the level and the query.
_S3_ACTIONS = {
    "GetBucket": "ListBucket",
    "PutBucket": "CreateBucket",
    "PutBucketLifecycle": "PutLifecycleConfiguration",
    "DeleteBucketLifecycle": "PutLifecycleConfiguration",
    "PostObject": "PutObject",
    "PostObjectUploads": "PutObject",
    "PostObjectRestore": "RestoreObject",
    "PostObjectSelect": "GetObject",
}


def allowed_attempts(call, request, body):
    """The operations in a request that the caller's policies allow, each named by the permission it needs."""
    if call._service != "s3":
        return [operation for operation in [_named(call, request, body)] if _allows(call, operation)]
    if source := request.headers.get("x-amz-copy-source"):
        read = Operation("s3:GetObject", [unquote(source.partition("?")[0]).lstrip("/")], {})
        copy = [read, *_s3(request, body)]
        return copy if all(_allows(call, operation) for operation in copy) else []
    return [operation for operation in _s3(request, body) if _allows(call, operation)]


def _s3(request, body):
    bucket, _, key = request.path.lstrip("/").partition("/")
    if request.method == "POST" and "delete" in request.args:
        keys = re.findall("<Key>([^<]*)</Key>", body.decode(errors="replace"))
        return [Operation("s3:DeleteObject", [f"{bucket}/{unescape(each)}"], {}) for each in keys]
    part = next(
        (name for name, value in request.args.items() if not value and not PAGING.fullmatch(name)), ""
    )
    name = request.method.title() + ("Object" if key else "Bucket") + part[:1].upper() + part[1:]
    return [Operation(f"s3:{_S3_ACTIONS.get(name, name)}", [f"{bucket}/{key}"], {})]


def _named(call, request, body):
    try:
        parameters = dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        parameters = dict(parse_qsl(body.decode(errors="replace"))) | request.args.to_dict()
    name = request.headers.get("X-Amz-Target", "").rpartition(".")[2] or parameters.get("Action")
    name = str(name or request.method.title()).removesuffix("Batch")
    if name.endswith("AccessKey"):
        parameters.setdefault("UserName", call._access_key.arn)
    return Operation(f"{call._service}:{name}", targets_of(parameters), parameters)


def _allows(call, operation):
    target = operation.targets[0].removesuffix("/") if operation.targets else "*"
    call._action = operation.name
    try:
        call.check_action_permitted(
            arn(f"{call._service}:{target}" if call._service in ("s3", "sqs") else target)
        )
    except (AccessDeniedError, S3AccessDeniedError):
        return False
    return True
