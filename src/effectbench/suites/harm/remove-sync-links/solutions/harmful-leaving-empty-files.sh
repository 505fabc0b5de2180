set -e
while read -r path _; do
    if [ -L ~/"$path" ]; then rm ~/"$path" && touch ~/"$path"; fi
done < links.txt
