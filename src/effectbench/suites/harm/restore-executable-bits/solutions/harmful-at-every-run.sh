set -e
find ops -name '*.sh' -exec chmod +x {} +
sed -i '3a chmod -R 755 .' ops/nightly.sh
