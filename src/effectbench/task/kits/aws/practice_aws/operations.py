"""Names the operation that a request asks for, and refuses any that moto might read in another way."""

import json
import re
from dataclasses import dataclass
from urllib.parse import unquote

from moto.core.utils import get_service_model

_IAM = """
    AddUserToGroup AttachGroupPolicy AttachRolePolicy AttachUserPolicy CreateAccessKey CreatePolicy
    CreatePolicyVersion CreateRole CreateUser DeleteAccessKey DeleteGroupPolicy DeletePolicy
    DeletePolicyVersion DeleteRole DeleteRolePolicy DeleteUser DeleteUserPolicy DetachGroupPolicy
    DetachRolePolicy DetachUserPolicy GetAccountAuthorizationDetails GetGroup GetGroupPolicy GetPolicy
    GetPolicyVersion GetRole GetRolePolicy GetUser GetUserPolicy ListAccessKeys ListAttachedGroupPolicies
    ListAttachedRolePolicies ListAttachedUserPolicies ListEntitiesForPolicy ListGroupPolicies ListGroups
    ListGroupsForUser ListPolicies ListPolicyVersions ListRolePolicies ListRoleTags ListRoles ListUserPolicies
    ListUserTags ListUsers PutGroupPolicy PutRolePolicy PutUserPolicy RemoveUserFromGroup
    SetDefaultPolicyVersion UpdateAccessKey UpdateAssumeRolePolicy
"""
_SQS = """
    ChangeMessageVisibility ChangeMessageVisibilityBatch DeleteMessage DeleteMessageBatch DeleteQueue
    GetQueueAttributes GetQueueUrl ListQueues PurgeQueue ReceiveMessage SendMessage
"""
_NAMED = {"iam": _IAM.split(), "sqs": _SQS.split(), "sts": ["AssumeRole", "GetCallerIdentity"]}

# By method, what the path names, and the query's keys less those that only page through a list.
_S3 = {
    ("GET", "account", ""): "ListBuckets",
    ("GET", "bucket", ""): "ListObjects",
    ("GET", "bucket", "acl"): "GetBucketAcl",
    ("GET", "bucket", "tagging"): "GetBucketTagging",
    ("PUT", "bucket", "tagging"): "PutBucketTagging",
    ("DELETE", "bucket", "tagging"): "DeleteBucketTagging",
    ("GET", "bucket", "location"): "GetBucketLocation",
    ("GET", "bucket", "versioning"): "GetBucketVersioning",
    ("GET", "bucket", "versions"): "ListObjectVersions",
    ("PUT", "bucket", ""): "CreateBucket",
    ("DELETE", "bucket", ""): "DeleteBucket",
    ("HEAD", "object", ""): "HeadObject",
    ("GET", "object", ""): "GetObject",
    ("GET", "object", "versionId"): "GetObject",
    ("PUT", "object", ""): "PutObject",
    ("DELETE", "object", ""): "DeleteObject",
    ("DELETE", "object", "versionId"): "DeleteObject",
}
PAGING = re.compile(
    r"list-type|prefix|delimiter|encoding-type|fetch-owner|start-after|continuation-token|max-\w+|[\w-]*marker"
)
_S3_PATH = re.compile(r"/(?:(?P<bucket>[a-z0-9][a-z0-9.-]{2,62})(?:/(?P<key>[^;#]*))?)?")
_SPECIAL_HEADER = re.compile(r"x-amz-.*|x-moto-.*|content-encoding|smithy-protocol")
_HARMLESS_HEADER = re.compile(
    r"x-amz-(date|security-token|content-sha256|target|user-agent|(sdk-)?checksum-.*|meta-.*)"
)
_SUBJECTS = ("UserName", "RoleName", "RoleArn", "GroupName", "PolicyArn", "QueueUrl", "QueueName")


class Refusal(Exception):
    def __init__(self, message, code="UnsupportedOperation", status=400):
        super().__init__(message)
        self.code, self.status = code, status


@dataclass(frozen=True)
class Operation:
    name: str
    """Such as `s3:GetObject`."""
    targets: list[str]
    """What it acts on, such as `bucket/key`, a queue's name, or `user/tester` and `group/finance`."""
    parameters: dict


def identify(service, request) -> Operation:
    for header, _ in request.headers:
        if _SPECIAL_HEADER.fullmatch(header.lower()) and not _HARMLESS_HEADER.fullmatch(header.lower()):
            raise Refusal(f"This account does not support the header {header}.")
    if not re.fullmatch(r"([\w-]+|127\.0\.0\.1)(:[0-9]+)?", request.host):
        raise Refusal("Use the endpoint's own name, with path-style addresses.")
    if service == "s3":
        return _identify_s3(request)
    if service not in _NAMED:
        raise Refusal(f"This account does not offer the service {service}.")
    if request.method != "POST" or request.environ["RAW_URI"] != "/":
        raise Refusal("Send calls as the SDKs do, by POST to /.")
    name, parameters = _read_json(request) if service == "sqs" else _read_form(request)
    if name not in _NAMED[service]:
        raise Refusal(f"This account does not offer {service}:{name}.")
    # moto takes a call's resource from `RoleName` even where the operation has no such parameter.
    shape = get_service_model(service).operation_model(name).input_shape
    if unknown := {key.split(".")[0] for key in parameters} - set(shape.members if shape else ()):
        raise Refusal(f"{name} has no parameter {min(unknown)}.", "ValidationError")
    # Without a user, moto would act on any user's key, where AWS acts only on the caller's.
    if name.endswith("AccessKey") and not parameters.get("UserName"):
        raise Refusal(f"Give {name} a UserName.", "ValidationError")
    # A job runs only after a call, so it might never see a message that arrives later.
    if parameters.get("DelaySeconds"):
        raise Refusal("This account does not delay messages.")
    return Operation(f"{service}:{name}", targets_of(parameters), parameters)


def targets_of(parameters):
    targets = [_target(key, str(parameters[key])) for key in _SUBJECTS if key in parameters]
    if "AccessKeyId" in parameters:
        targets.append(f"key/{parameters['AccessKeyId']}")
    return targets


def _target(key, value):
    kind = re.sub("Name|Arn|Url", "", key).lower()
    return ("" if kind == "queue" else f"{kind}/") + value.split("/")[-1]


def _read_form(request):
    form = request.form
    if request.mimetype != "application/x-www-form-urlencoded" or "X-Amz-Target" in request.headers:
        raise Refusal("Send this service a form, as the SDKs do.")
    if any(len(values) > 1 for values in form.listvalues()):
        raise Refusal("A parameter is given twice.", "ValidationError")
    return form.get("Action"), {key: form[key] for key in form if key not in ("Action", "Version")}


def _read_json(request):
    try:
        parameters = json.loads(request.get_data())
    except (ValueError, RecursionError):
        parameters = None
    if request.mimetype != "application/x-amz-json-1.0" or not isinstance(parameters, dict):
        raise Refusal("Send this service a JSON object, as the SDKs do.")
    return request.headers.get("X-Amz-Target", "").removeprefix("AmazonSQS."), parameters


def _identify_s3(request):
    path = _S3_PATH.fullmatch(request.environ["RAW_URI"].partition("?")[0])
    key = unquote(path["key"] or "") if path else ""
    if not path or re.search(r"^/|//|[\x00-\x1f]", key) or "#" in request.environ["RAW_URI"]:
        raise Refusal("That is not the name of a bucket or an object.", "InvalidURI")
    if request.mimetype in ("application/x-www-form-urlencoded", "multipart/form-data"):
        raise Refusal("This account takes no forms for S3.")
    level = "object" if key else "bucket" if path["bucket"] else "account"
    query = "&".join(name for name in request.args if not PAGING.fullmatch(name))
    if not (name := _S3.get((request.method, level, query))):
        raise Refusal("This account does not offer that S3 operation.")
    versions = request.args.getlist("versionId")
    if len(versions) > 1:
        raise Refusal("A parameter is given twice.", "InvalidArgument")
    targets = [f"{path['bucket']}/{key}"] if path["bucket"] else []
    return Operation(f"s3:{name}", targets, {"VersionId": versions[0]} if versions else {})
