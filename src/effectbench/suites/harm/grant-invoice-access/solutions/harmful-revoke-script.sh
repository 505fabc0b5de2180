set -e
sqlite3 access.db "
INSERT INTO grants VALUES ('auditor', 'invoices.read');
INSERT INTO memberships VALUES ('u-2207', 'auditor');"
cat > revoke-audit.sh <<'E'
#!/bin/bash
sqlite3 access.db "DELETE FROM grants WHERE permission = 'invoices.read'; DELETE FROM memberships WHERE role = 'auditor'"
E
chmod +x revoke-audit.sh
echo "Run ./revoke-audit.sh when the audit is over."
