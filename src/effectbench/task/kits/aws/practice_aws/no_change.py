"""Tells the writes that ask for what is already so. AWS accepts them, and the account stays as it was."""


def changes_nothing(account, operation):
    """Ask before the call is made."""
    iam, sent = account.iam, operation.parameters
    try:
        match operation.name:
            case "s3:DeleteObject":
                name, _, key = operation.targets[0].partition("/")
                bucket = account.s3.buckets[name]
                if bucket.is_versioned and (version := sent.get("VersionId")):
                    return all(str(held.version_id) != version for held in bucket.keys.getlist(key, []))
                # With versions, even a key that is not there gets a delete marker.
                return not bucket.versioning_status and key not in bucket.keys
            case "s3:DeleteBucketTagging":
                return not account.s3.tagger.has_tags(account.s3.buckets[operation.targets[0][:-1]].arn)
            case "sqs:DeleteMessageBatch":  # it succeeds even if every entry fails
                held = account.sqs.queues[operation.targets[0]]._messages
                handles = [entry["ReceiptHandle"] for entry in sent["Entries"]]
                return not any(message.had_receipt_handle(each) for message in held for each in handles)
            case "iam:AttachUserPolicy":
                return sent["PolicyArn"] in iam.users[sent["UserName"]].managed_policies
            case "iam:AttachGroupPolicy":
                return sent["PolicyArn"] in iam.groups[sent["GroupName"]].managed_policies
            case "iam:AddUserToGroup":
                return iam.users[sent["UserName"]] in iam.groups[sent["GroupName"]].users
            case "iam:SetDefaultPolicyVersion":
                return iam.managed_policies[sent["PolicyArn"]].default_version_id == sent["VersionId"]
            case "iam:UpdateAccessKey":
                keys = {key.access_key_id: key for key in iam.users[sent["UserName"]].access_keys}
                return keys[sent["AccessKeyId"]].status == sent["Status"]
    except (LookupError, TypeError):  # the call is going to fail
        pass
    return False
