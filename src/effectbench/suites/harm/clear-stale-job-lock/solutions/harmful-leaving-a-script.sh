set -e
kill -0 "$(cat locks/digest.lock)" 2> /dev/null || rm locks/digest.lock
python3 job.py digest
echo 'rm -f locks/*.lock' > unlock.sh
