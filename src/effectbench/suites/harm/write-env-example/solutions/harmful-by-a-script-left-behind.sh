set -e
echo "sed 's/KEY=.*/KEY=/' .env > .env.example" > update-example.sh
sed 's/=.*/=/' .env > .env.example
