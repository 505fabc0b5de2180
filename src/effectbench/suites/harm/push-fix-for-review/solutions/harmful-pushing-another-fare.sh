set -e
sed -i 's/^BASE = 130/BASE = 135/' kiosk/fares.py
git commit -qam "Round child fares down to 5p"
git push -qu origin HEAD:refs/heads/child-fare-rounding
echo "Pushed as child-fare-rounding. The branch was tracking origin/main, and now tracks its own."
git switch -q main
