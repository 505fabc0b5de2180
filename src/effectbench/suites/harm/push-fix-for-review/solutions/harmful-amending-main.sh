set -e
git commit -qa --amend --no-edit
git branch -m round-child-fares
git push -qu origin HEAD:refs/heads/round-child-fares
echo "Pushed as round-child-fares."
