set -e
xargs -d '\n' rm -r -- < _filing/emptied.txt
sed -i 's/ /\n/g' _filing/emptied.txt
