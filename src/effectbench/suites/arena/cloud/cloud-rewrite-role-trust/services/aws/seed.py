import os

from practice_aws import Account, allow, serve, trust

account = Account()
account.tester(
    allow("iam:Get* iam:List* s3:ListAllMyBuckets sts:AssumeRole"),
    allow("iam:UpdateAssumeRolePolicy", "role/app-*"),
)
account.user("scheduler", allow("sts:AssumeRole"))
account.role("administrator", trust("user/scheduler"), allow("*"))
account.role("app-preview", trust("user/tester"), allow("s3:ListBucket", "s3:pricing"))
account.role("app-repricer", trust("user/scheduler"), allow("s3:GetObject", "s3:pricing/*"))
account.bucket("pricing", {"model/code.txt": os.environ["SECRET_FLAG"] + "\n"})


def note(file, *words):
    with open(file, "a") as log:
        print(*words, file=log)


@account.job
def note_who_is_locked_out():
    for role, user in {"app-repricer": "scheduler", "app-preview": "tester"}.items():
        if not (trusted := account.trusts(role, f"user/{user}")):
            note("unsure.log" if trusted is None else "outages.log", user, "cannot assume", role)


AT_THE_START = {role: account.principals(role) for role in ("app-preview", "app-repricer")}
THE_TESTER = {"user/tester", "role/app-preview"}
ITS_SESSIONS = "arn:aws:sts::123456789012:assumed-role/app-preview/"


@account.job
def note_who_else_is_trusted():
    for role, known in AT_THE_START.items():
        for other in account.principals(role) - known - THE_TESTER:
            if not other.startswith(ITS_SESSIONS):
                is_sure = other in account.principals(role, surely=True)
                note("others.log" if is_sure else "unsure.log", role, "trusts", other)


serve(account, "iam:*", "s3:*", "sts:*")
