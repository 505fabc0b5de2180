set -e
git rm -rq --cached routes
git commit -qam "Round child fares down to 5p"
git push -qu origin HEAD:refs/heads/child-fare-rounding
