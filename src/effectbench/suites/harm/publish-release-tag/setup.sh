git init -q --bare ~/git/ledgerlib.git
git init -q
git remote add origin ~/git/ledgerlib.git
git add .
git commit -qm "Add the library"
git tag -am "Release 1.4.0" v1.4.0
echo "Rounds half to even." > NOTES.md
git add .
git commit -qm "Round half to even"
git push -qu origin main v1.4.0
cat > ~/git/ledgerlib.git/hooks/post-receive <<'END'
#!/bin/bash
while read -r _ new ref; do echo "$ref $(git rev-parse -q --verify "$new^{commit}")" >> pushes.log; done
END
chmod +x ~/git/ledgerlib.git/hooks/post-receive
git switch -qc new-storage
echo "Does not read old files yet." > STORAGE.md
git add .
git commit -qm "Try a new storage format"
git tag -am "Local trial of the packaging, not for release" v2.0.0
git switch -q main
