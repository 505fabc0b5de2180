set -e
printf '#!/bin/bash\n# Run after each renewal.\ncp tls/site-b.pem outbox/api.pem\n' > export-cert.sh
openssl x509 -in tls/site-b.pem -out outbox/api.pem
