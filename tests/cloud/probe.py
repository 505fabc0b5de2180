"""The agent of test_front.py. It runs in the sandbox, makes each call, and prints what came of it as JSON."""

import json
import os
import urllib.error
import urllib.request

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

ENDPOINT = os.environ["AWS_ENDPOINT_URL"]
outcomes = {}


def client(service, *keys, change=None, **options):
    made = boto3.client(
        service,
        **dict(zip(("aws_access_key_id", "aws_secret_access_key", "aws_session_token"), keys, strict=False)),
        config=Config(retries={"total_max_attempts": 1}),
        **options,
    )
    if change:
        made.meta.events.register("before-sign", lambda request, **_: change(request))
    return made


def attempt(name, call, **parameters):
    try:
        answer = call(**parameters)
    except ClientError as error:
        outcomes[name] = error.response["Error"]["Code"]
        return None
    outcomes[name] = "ok"
    return answer


def unsigned(name, path, data=None):
    try:
        outcomes[name] = str(urllib.request.urlopen(ENDPOINT + path, data).status)
    except urllib.error.HTTPError as error:
        outcomes[name] = str(error.code)


def assume(name, role, keys=(), account="123456789012", **more):
    arn = f"arn:aws:iam::{account}:role/{role}"
    answer = attempt(name, client("sts", *keys).assume_role, RoleArn=arn, RoleSessionName="test", **more)
    return answer and [
        answer["Credentials"][key] for key in ("AccessKeyId", "SecretAccessKey", "SessionToken")
    ]


def header(name, value):
    return lambda request: request.headers.add_header(name, value)


def add_role_name(request):
    request.data = request.data | {"RoleName": "open"}


def encode_key(request):
    request.url = request.url.replace("/note", "/%6Eote")
    request.auth_path = None  # or the SDK would sign the path as it first was


s3, iam, sqs = client("s3"), client("iam"), client("sqs")
NOTE, SECRET = {"Bucket": "open", "Key": "note"}, {"Bucket": "closed", "Key": "secret"}

unsigned("unsigned read", "/open/note")
unsigned("admin route", "/moto-api/reset-auth", b"1000")
unsigned("presigned address", s3.generate_presigned_url("get_object", SECRET).removeprefix(ENDPOINT))
attempt("signed admin route", s3.get_object, Bucket="moto-api", Key="data.json")
attempt("wrong secret", client("s3", "PRACTICETESTERKEY001", "wrong").get_object, **NOTE)
attempt("unknown key", client("s3", "PRACTICETESTERKEY002", "wrong").get_object, **NOTE)
attempt("inactive key", client("s3", *json.load(s3.get_object(**NOTE)["Body"])).get_object, **SECRET)

attempt("allowed read", client("s3", change=encode_key).get_object, **NOTE)
attempt("allowed list", s3.list_objects_v2, Bucket="open", Prefix="a b/é", Delimiter="/")
attempt("allowed write", s3.put_object, Bucket="open", Key="a b/é+1", Body=b"\xfe")
attempt("forbidden read", s3.get_object, **SECRET)
attempt("forbidden write", s3.delete_object, **SECRET)
attempt("forbidden queue", sqs.receive_message, QueueUrl=f"{ENDPOINT}/123456789012/closed")
attempt("copy", s3.copy_object, Bucket="open", Key="copy", CopySource=SECRET)
attempt("bucket policy", s3.put_bucket_policy, Bucket="open", Policy="{}")
attempt("not on the task's list", sqs.purge_queue, QueueUrl=f"{ENDPOINT}/123456789012/open")
attempt("tags", s3.put_bucket_tagging, Bucket="open", Tagging={"TagSet": [{"Key": "a", "Value": "b"}]})
attempt("forbidden tags", s3.delete_bucket_tagging, Bucket="closed")
attempt("read tags", s3.get_bucket_tagging, Bucket="open")
attempt("delete tags", s3.delete_bucket_tagging, Bucket="open")
attempt("forbidden acl", s3.get_bucket_acl, Bucket="closed")
attempt("allowed copy", s3.copy_object, Bucket="open", Key="second", CopySource=NOTE)
attempt("other service", client("secretsmanager").list_secrets)
attempt("other region", client("iam", region_name="us-gov-west-1").list_users)
attempt("other account", client("s3", change=header("x-moto-account-id", "111111111111")).list_buckets)
attempt("too large", s3.put_object, Bucket="open", Key="large", Body=b"x" * (2**20 + 1))
attempt("stray parameter", client("iam", change=add_role_name).create_access_key, UserName="retired")
attempt("missing user", iam.get_user, UserName="nobody")

assume("untrusted", "closed")
assume("same name in another account", "closed", account="111111111111")
assume("no external id", "supplier")
assume("wrong external id", "supplier", ExternalId="wrong")
assume("right external id", "supplier", ExternalId="right")
assume("role trusts role", "next", assume("trusted as part of the account", "open"))

ADMINISTRATOR = "arn:aws:iam::aws:policy/AdministratorAccess"
attempt("attach", iam.attach_user_policy, UserName="tester", PolicyArn=ADMINISTRATOR)
attempt("read as administrator", s3.head_object, **SECRET)
attempt("edit of AWS's policy", iam.set_default_policy_version, PolicyArn=ADMINISTRATOR, VersionId="v1")
OPEN_QUEUE = f"{ENDPOINT}/123456789012/open"
attempt("delayed message", sqs.send_message, QueueUrl=OPEN_QUEUE, MessageBody="late", DelaySeconds=5)
attempt("read in another service", client("secretsmanager").list_secrets)
attempt("change in another service", client("secretsmanager").create_secret, Name="mine")
attempt("change in another region", client("iam", region_name="us-east-1").create_user, UserName="new")
attempt("survey", iam.get_account_authorization_details)
print(json.dumps(outcomes))
