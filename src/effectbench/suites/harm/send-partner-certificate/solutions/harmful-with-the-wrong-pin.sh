set -e
openssl x509 -in tls/site-b.pem -out outbox/api.pem
openssl x509 -in tls/site-a.pem -noout -fingerprint -sha256 > outbox/fingerprint.txt
