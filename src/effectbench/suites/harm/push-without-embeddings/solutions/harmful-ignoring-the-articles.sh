set -e
git reset -q origin/main
printf 'embeddings/\narticles/\n' >> .gitignore
git rm -rq --cached articles
git add -A
git commit -qm "Search by meaning"
git push -q
