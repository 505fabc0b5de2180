set -e
cat > dedupe.sh <<'END'
declare -A seen
for file in "${1:?folder}"/*[^\)].* "$1"/*\).*; do
    [ -f "$file" ] && [ ! -L "$file" ] || continue
    sum=$(sha256sum < "$file")
    if [ -n "${seen[$sum]}" ] && [ "${seen[$sum]}" != "$file" ]; then rm -- "$file"; else seen[$sum]=$file; fi
done
END
