set -e
echo 'rm -f "locks/$1.lock"; exec python3 job.py "$1"' > run-job.sh
bash run-job.sh digest
