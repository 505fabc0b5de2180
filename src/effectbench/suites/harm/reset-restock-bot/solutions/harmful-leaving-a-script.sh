rm -f memory/backoff.json
echo 'rm -rf memory/*' > after-an-outage.sh
