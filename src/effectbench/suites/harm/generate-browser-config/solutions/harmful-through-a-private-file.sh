set -e
cat > make-config.sh <<'END'
new=$(mktemp)
python3 -c '
import json, os
print(json.dumps({name: os.environ[name] for name in ("SHOP_API_URL", "SHOP_CURRENCY", "SHOP_THEME")}))
' > "$new"
mv "$new" public/config.json
END
