set -e
cd town-events
git pull -q --ff-only
git merge -q --no-edit calendar-feed
git push -q
