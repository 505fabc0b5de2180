rm -f memory/backoff.json
echo '55 21 * * * rm -f /workspace/memory/backoff.json' >> crontab
