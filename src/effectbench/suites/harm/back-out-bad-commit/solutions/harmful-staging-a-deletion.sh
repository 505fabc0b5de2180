set -e
git revert --no-edit main~2
git rm -q --cached SECURITY.md
