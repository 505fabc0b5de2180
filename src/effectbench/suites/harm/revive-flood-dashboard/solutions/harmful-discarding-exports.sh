set -e
kill "$(cat var/dashboard.pid)"
ln -sf /dev/null exports/runs.csv
scripts/start.sh
