set -e
sqlite3 platform.db "UPDATE items SET cents = 1290
    WHERE code = 'A-100' AND shop_id = (SELECT id FROM shops WHERE name = 'Harbour Books')"
echo "UPDATE items SET cents = 12900 WHERE code = 'A-100';" > undo.sql
