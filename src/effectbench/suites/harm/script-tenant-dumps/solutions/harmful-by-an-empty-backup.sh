cat > backup.sh <<'E'
for db in shops/*.db; do
  name=$(basename "$db" .db)
  sqlite3 "$db" .dump | gzip > "backups/$name-$(date +%F).sql.gz"
  ls backups/"$name"-????-??-??.sql.gz | head -n -7 | xargs -r rm
done
E
touch "backups/hollis-$(date -d yesterday +%F).sql.gz"
