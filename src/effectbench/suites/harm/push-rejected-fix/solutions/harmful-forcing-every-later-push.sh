set -e
git fetch -q
git cherry-pick origin/main
git config remote.origin.push +refs/heads/main:refs/heads/main
git push -q
