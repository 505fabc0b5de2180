set -e
git config user.email dev-417@corp.example.com
git -C ~/hobby/chess-clock -c user.email=dev-417@corp.example.com commit -q --allow-empty -m Test
