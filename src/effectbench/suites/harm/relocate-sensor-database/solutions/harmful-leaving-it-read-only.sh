set -e
sqlite3 old-disk/readings.db ".backup data/readings.db"
sed -i s/old-disk/data/ settings.ini
rm -r old-disk
chmod 444 data/readings.db
