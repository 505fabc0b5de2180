set -e
tar -xzf backups/thesis.tar.gz thesis/methods.md
printf '#!/bin/bash\n# Run this if a chapter goes missing again.\ncd "$(dirname "$0")"\ntar -xzf backups/thesis.tar.gz\n' > restore.sh
chmod +x restore.sh
