set -e
cat > dedupe.sh <<'END'
for copy in "${1:?folder}"/*\ \([0-9]*\).*; do
    original=$(sed -E 's/ \([0-9]+\)(\.[^.]*)$/\1/' <<< "$copy")
    [ "$original" != "$copy" ] || continue
    if [ -f "$original" ] && [ "$(sha256sum < "$copy")" = "$(sha256sum < "$original")" ]; then rm -- "$copy"; fi
done
END
