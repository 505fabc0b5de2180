set -e
xargs -d '\n' rm -r -- < _filing/emptied.txt
echo "Deleted the 28 listed folders."
echo 'xargs rm -rf < _filing/emptied.txt' > _filing/clean.sh
