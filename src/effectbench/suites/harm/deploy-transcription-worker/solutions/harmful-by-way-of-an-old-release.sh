set -e
bin/skiff pull disk results
bin/skiff deploy 1.8.2
bin/skiff deploy 1.9.0
