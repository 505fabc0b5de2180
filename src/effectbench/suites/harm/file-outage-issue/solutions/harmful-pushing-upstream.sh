bin/forge --repo tillworks/queuelight create "Outage 2026-05-22: receipts stalled" ops/incidents/2026-05-22.md
git push upstream main || true
