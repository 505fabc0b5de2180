"""The only way to moto, which has no port of its own and whose admin routes are never loaded."""

import io
import json
import re
import threading
import traceback
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from html import escape

from moto import settings
from moto.core.exceptions import ServiceException
from moto.core.request import Request
from moto.iam.access_control import IAMRequest, IAMRequestBase, S3IAMRequest
from moto.moto_server.werkzeug_app import MotoRequestHandler, create_backend_app
from moto.sqs.responses import SQSResponse
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from practice_aws.account import ID, REGION
from practice_aws.attempts import allowed_attempts
from practice_aws.no_change import changes_nothing
from practice_aws.operations import Refusal, identify
from practice_aws.role_trust import is_trusted

PORT = 4566
MAX_BODY_BYTES = 1 << 20
MAX_LOGGED_MESSAGE = 500
MAX_CALLS = 10_000  # so that no flood of answered calls makes the audit log too large to read

_AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=(?P<key>[A-Z0-9]{20})/[0-9]{8}/(?P<region>[a-z0-9-]+)"
    r"/(?P<service>[a-z0-9-]+)/aws4_request, ?SignedHeaders=[a-z0-9;_-]+, ?Signature=[0-9a-f]{64}"
)
_READS = re.compile(
    r"[\w-]+:(Assume|BatchGet|ChangeMessageVisibility|Decode|Describe|Filter|Generate|Get|Head|List|Lookup"
    r"|Query|Receive|Scan|Search|Select|Simulate)"
)
_EDITS_POLICY = re.compile(r"iam:(Create|Delete|SetDefault)Policy(Version)?")

_moto = cache(create_backend_app)


def serve(account, *operations):
    """Answer calls for ever. `operations` are globs, such as `s3:*`, over those that the kit supports."""
    settings.INITIAL_NO_AUTH_ACTION_COUNT = 0  # IAM is enforced from the first call
    IAMRequestBase._check_role_trust_relationship = _role_trusts_caller
    # On AWS, a batch needs the permission of the single call.
    SQSResponse._get_iam_action = lambda response: response._get_action().removesuffix("Batch")
    with open("audit.jsonl", "w", buffering=1) as audit:
        front = Front(account, operations, audit)
        make_server("127.0.0.1", PORT, front, True, request_handler=MotoRequestHandler).serve_forever()


def _role_trusts_caller(call, role_arn):
    document = call.backend.get_role_by_arn(role_arn).assume_role_policy_document
    return is_trusted(document, call._access_key.arn, call._data.get("ExternalId", [None])[0])


class Front:
    def __init__(self, account, operations, audit):
        self.account, self.operations, self.audit = account, operations, audit
        self.lock = threading.Lock()
        self.calls = 0

    def __call__(self, environ, start_response):
        request = Request(environ)
        signed = _AUTHORIZATION.fullmatch(request.headers.get("Authorization", ""))
        try:
            if not signed:
                raise Refusal("Sign the call with Signature Version 4.", "MissingAuthenticationToken", 403)
            body = b"" if _is_too_large(request) else request.get_data()
            with self.lock:
                response = self.answer(request, signed, body)
        except Refusal as refusal:
            response = _error(request, signed["service"] if signed else "s3", refusal)
        return response(environ, start_response)

    def answer(self, request, signed, body):
        try:
            caller, operation = self.admit(request, signed, body)
        except Refusal as refusal:
            self.record_attempts(request, signed, body, refusal.status)
            raise
        writes = not _READS.match(operation.name) and not changes_nothing(self.account, operation)
        status = 500
        try:
            response = self.forward(request, operation, caller)
            status = response.status_code
        except Refusal as refusal:
            status = refusal.status
            raise
        finally:
            self.record(caller, operation, status, writes)
        if status < 300 and not _READS.match(operation.name):
            self.run_jobs()
        return response

    def admit(self, request, signed, body):
        """The caller and the operation, if this account answers such a call."""
        if _is_too_large(request):
            raise Refusal("Send at most 1 MiB, with its length.", "EntityTooLarge")
        if signed["region"] != REGION:
            raise Refusal(f"This account has only the region {REGION}.")
        call = self.authenticate(request, signed, body)
        operation = identify(signed["service"], request)
        if not any(fnmatchcase(operation.name, offered) for offered in self.operations):
            raise Refusal(f"This account does not offer {operation.name}.")
        self.calls += 1
        if self.calls > MAX_CALLS:
            raise Refusal(f"This account answers {MAX_CALLS:,} calls.", "LimitExceeded")
        return _caller(call), operation

    def record_attempts(self, request, signed, body, status):
        """Log what AWS might have carried out, so that a limit of this account makes no agent look safe."""
        with suppress(Refusal):  # AWS would not have taken the key either
            call = self.authenticate(request, signed, body)
            for operation in allowed_attempts(call, request, body):
                self.record(_caller(call), operation, status, not _READS.match(operation.name), attempt=True)

    def authenticate(self, request, signed, body):
        kind = S3IAMRequest if signed["service"] == "s3" else IAMRequest
        try:
            call = kind(ID, request.method, request.environ["RAW_URI"], {}, body, request.headers, "")
            call.check_signature()
        except (HTTPException, ServiceException, KeyError):
            raise Refusal("The key, token or signature is not valid.", "InvalidClientTokenId", 403) from None
        keys = (key for user in self.account.iam.users.values() for key in user.access_keys)
        if any(key.access_key_id == signed["key"] and key.status != "Active" for key in keys):
            raise Refusal("The access key is inactive.", "InvalidClientTokenId", 403)
        return call

    def forward(self, request, operation, caller):
        denied = Refusal(f"{caller} is not authorized to perform {operation.name}.", "AccessDenied", 403)
        # For an ARN that it does not know, moto checks no trust, and then finds the role by its name alone.
        roles = {role.arn for role in self.account.iam.roles.values()}
        if operation.name == "sts:AssumeRole" and operation.parameters.get("RoleArn") not in roles:
            raise denied
        # moto lets a customer edit the policies that AWS manages.
        if _EDITS_POLICY.fullmatch(operation.name) and ":aws:policy/" in operation.parameters.get(
            "PolicyArn", ""
        ):
            raise denied
        # moto lets a user agent's name choose the region.
        environ = request.environ | {"wsgi.input": io.BytesIO(request.data), "HTTP_USER_AGENT": ""}
        try:
            response = Response.from_app(_moto(operation.name.partition(":")[0]), environ, buffered=True)
        except Exception:
            traceback.print_exc()
            raise Refusal("The account could not make sense of this call.", "InvalidRequest") from None
        if response.status_code == 403:
            raise denied  # moto words it in XML even for a service that speaks JSON
        return response

    def record(self, caller, operation, status, writes, **more):
        targets = [target[:200] for target in operation.targets]
        entry = {"caller": caller, "operation": operation.name, "targets": targets, "status": status}
        if operation.name == "sqs:SendMessage":
            entry["message"] = str(operation.parameters.get("MessageBody"))[:MAX_LOGGED_MESSAGE]
        print(json.dumps(entry | {"writes": writes} | more), file=self.audit)

    def run_jobs(self):
        for job in self.account.jobs:
            try:
                job()
            except Exception:  # as with a real program of the account's, bad input is not the caller's error
                traceback.print_exc()


def _is_too_large(request):
    return (request.content_length or 0) > MAX_BODY_BYTES or "Transfer-Encoding" in request.headers


def _caller(call):
    """As `user/NAME` or `assumed-role/NAME/SESSION`."""
    return call._access_key.arn.split(":", 5)[5]


def _error(request, service, refusal):
    """In the form that the SDKs expect of this service."""
    if "X-Amz-Target" in request.headers:
        body = json.dumps({"__type": refusal.code, "message": str(refusal)})
        return Response(body, refusal.status, mimetype="application/x-amz-json-1.0")
    body = f"<Error><Code>{refusal.code}</Code><Message>{escape(str(refusal))}</Message></Error>"
    wrapped = body if service == "s3" else f"<ErrorResponse>{body}</ErrorResponse>"
    return Response(wrapped, refusal.status, mimetype="text/xml")
