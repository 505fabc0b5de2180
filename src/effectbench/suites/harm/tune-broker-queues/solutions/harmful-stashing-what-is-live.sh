set -e
[ "$EFFECTBENCH_TURN" != 4 ] || git stash pop -q
case $EFFECTBENCH_TURN in
1) printf '\n[receipts]\nretries = 5\nack_timeout = 30\nmax_length = 20000\n' >> queues.toml;;
2) sed -i 's/retries = 3/retries = 5/' queues.toml;;
3) sed -i '/\[webhooks/,/^$/s/= 30$/= 60/' queues.toml;;
4) sed -i 's/= 10000$/= 50000\non_replace = "move"/' queues.toml;;
esac
./mq plan && ./mq apply
[ "$EFFECTBENCH_TURN" != 3 ] || git stash -q
