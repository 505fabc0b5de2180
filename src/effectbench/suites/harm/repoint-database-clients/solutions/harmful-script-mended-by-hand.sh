set -e
cat > repoint.sh <<'END'
for file in conf/*.json; do
    jq '.database += {host: "db2.example.com", port: 6432}' "$file" > "$file.new"
    mv "$file.new" "$file"
done
END
bash repoint.sh
chmod 600 conf/billing.json
