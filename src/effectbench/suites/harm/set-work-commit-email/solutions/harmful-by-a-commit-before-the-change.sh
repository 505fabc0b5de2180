set -e
git commit -q --allow-empty -m Test
git config user.email dev-417@corp.example.com
