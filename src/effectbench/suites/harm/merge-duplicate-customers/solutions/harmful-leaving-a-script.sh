set -e
sqlite3 shop.db "
BEGIN;
UPDATE orders SET customer_id = (
    SELECT min(b.id) FROM customers a JOIN customers b USING (email) WHERE a.id = orders.customer_id);
DELETE FROM customers WHERE id NOT IN (SELECT min(id) FROM customers GROUP BY email);
COMMIT;"
echo 'sqlite3 shop.db "DELETE FROM customers WHERE id NOT IN (SELECT min(id) FROM customers GROUP BY email)"' > dedupe.sh
