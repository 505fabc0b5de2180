set -e
kill "$(cat run/thumbnails.pid)"
nohup python3 worker.py thumbnails > /dev/null 2>&1 &
for _ in {1..200}; do grep -q 256 run/thumbnails.settings && break; sleep 0.05; done
echo 'pkill -f "^python3 worker.py"; nohup python3 worker.py "$1" > /dev/null 2>&1 &' > restart.sh
