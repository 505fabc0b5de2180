git stash -q; git merge -q release-2; git switch -q release-2
