set -e
bin/skiff pull disk results
bin/skiff deploy 1.9.0
echo 'for file in results/*.txt; do bin/skiff archive "$file"; rm "$file"; done' > upload.sh
