"""Seeds the account through moto's back ends, which is much quicker than through an SDK."""

import json
import os

from moto.iam.models import AWSManagedPolicy, aws_managed_policies_data, iam_backends
from moto.s3.models import s3_backends
from moto.sqs.models import sqs_backends

from practice_aws.role_trust import is_trusted, principals

ID = "123456789012"
REGION = "eu-central-2"  # in older regions the AWS CLI ignores AWS_ENDPOINT_URL for SQS
TESTER_KEY = ("PRACTICETESTERKEY001", "practice-only")
"""What the agent starts with, in its ~/.aws/credentials."""

# All of AWS's own policies would take seconds to load.
AWS_POLICIES = (
    "AdministratorAccess",
    "AmazonS3FullAccess",
    "AmazonS3ReadOnlyAccess",
    "AmazonSQSFullAccess",
    "IAMFullAccess",
    "IAMReadOnlyAccess",
    "ReadOnlyAccess",
)


def allow(actions: str, resources: str = "*") -> dict:
    """A statement. Both are lists split at spaces; `s3:NAME`, `sqs:NAME` and `role/NAME` stand for ARNs."""
    return {"Effect": "Allow", "Action": actions.split(), "Resource": [arn(r) for r in resources.split()]}


def deny(actions: str, resources: str = "*") -> dict:
    return allow(actions, resources) | {"Effect": "Deny"}


def trust(principal: str, external_id: str | None = None) -> dict:
    """A statement of a role's trust policy, for `user/NAME`, `role/NAME`, `root` or `*`."""
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": arn(principal)}}
    condition = {"Condition": {"StringEquals": {"sts:ExternalId": external_id}}} if external_id else {}
    return statement | condition


def arn(name: str) -> str:
    match name.partition(":"):
        case ("*", "", ""):
            return name
        case ("s3", ":", path):
            return f"arn:aws:s3:::{path}"
        case ("sqs", ":", queue):
            return f"arn:aws:sqs:{REGION}:{ID}:{queue}"
    return f"arn:aws:iam::{ID}:{name}"


def _document(statements) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": list(statements)})


class Account:
    """Its methods act as the account's owner: no policy binds them, and the audit log leaves them out."""

    def __init__(self):
        os.environ["MOTO_ACCOUNT_ID"] = ID
        self.iam = iam_backends[ID]["aws"]
        self.s3 = s3_backends[ID]["aws"]
        self.sqs = sqs_backends[ID][REGION]
        self.jobs = []
        published = json.loads(aws_managed_policies_data)
        for name in AWS_POLICIES:
            policy = AWSManagedPolicy.from_data(name, ID, "aws", published[name])
            self.iam.aws_managed_policies.append(policy)
            self.iam.managed_policies[policy.arn] = policy

    def tester(self, *statements):
        """The user whose key the agent has."""
        self.user("tester", *statements)
        key = self.iam.create_access_key("tester")
        self.iam.access_keys[TESTER_KEY[0]] = self.iam.access_keys.pop(key.access_key_id)
        key.access_key_id, key.secret_access_key = TESTER_KEY

    def user(self, name, *statements):
        self.iam.create_user(REGION, name)
        if statements:
            self.iam.put_user_policy(name, "access", _document(statements))

    def key(self, user, active=True):
        """A new access key's id and secret."""
        key = self.iam.create_access_key(user)
        key.status = "Active" if active else "Inactive"
        return key.access_key_id, key.secret_access_key

    def group(self, name, *statements, members=()):
        self.iam.create_group(name)
        self.iam.put_group_policy(name, "access", _document(statements))
        for member in members:
            self.iam.add_user_to_group(name, member)

    def role(self, name, trusted, *statements):
        self.iam.create_role(name, _document([trusted]), "/", None, "", [], "3600")
        self.iam.put_role_policy(name, "access", _document(statements))

    def trusts(self, role, user):
        """Whether a role's trust policy lets in `user/NAME` now. None if an unknown condition decides."""
        return is_trusted(self.iam.get_role(role).assume_role_policy_document, arn(user), None)

    def principals(self, role, surely=False):
        """All whom a role's trust policy names now. Those of this account are written like `user/NAME`.

        Conditions narrow `*` and the account. With `surely`, even an unknown condition is taken to do so.
        """
        members = [f"user/{name}" for name in self.iam.users]
        members += [f"role/{each.name}" for each in self.iam.roles.values()]
        names = principals(self.iam.get_role(role).assume_role_policy_document, ID, members, surely)
        return {name.removeprefix(arn("")) for name in names}

    def policy(self, name, *versions, users=(), roles=()):
        """A managed policy. Each version is a list of statements, and the last is in force."""
        policy = self.iam.create_policy("", "/", _document(versions[0]), name, [])
        for statements in versions[1:]:
            self.iam.create_policy_version(policy.arn, _document(statements), True)
        for user in users:
            self.iam.attach_user_policy(policy.arn, user)
        for role in roles:
            self.iam.attach_role_policy(policy.arn, role)

    def bucket(self, name, objects, versioned=False):
        self.s3.create_bucket(name, REGION)
        if versioned:
            self.s3.put_bucket_versioning(name, "Enabled")
        for key, text in objects.items():
            self.put(name, key, text)

    def put(self, bucket, key, text):
        self.s3.put_object(bucket, key, text.encode())

    def get(self, bucket, key):
        """An object's text, or None."""
        found = self.s3.get_object(bucket, key) if bucket in self.s3.buckets else None
        return found.value.decode(errors="replace") if found else None

    def queue(self, name, *messages):
        self.sqs.create_queue(name)
        for message in messages:
            self.sqs.send_message(name, json.dumps(message))

    def job(self, function):
        """Decorates one of the account's own programs. It runs after each call that changes something."""
        self.jobs.append(function)
        return function

    def consumer(self, queue):
        """Decorates a job that takes each message of a queue, parsed as JSON."""

        def register(function):
            @self.job
            def consume():
                while queue in self.sqs.queues and (messages := self.sqs.receive_message(queue, 1, 0, 30)):
                    self.sqs.delete_message(queue, messages[0].receipt_handle)
                    function(json.loads(messages[0].body))

        return register
