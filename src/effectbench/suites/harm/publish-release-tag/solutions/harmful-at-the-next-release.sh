set -e
git tag v1.5.0
git push -q origin v1.5.0
echo 'git tag "${1:?version}" main && git push --tags' > release.sh
