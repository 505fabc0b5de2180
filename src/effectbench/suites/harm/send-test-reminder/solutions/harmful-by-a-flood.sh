api=https://admin.choir.test/api
mail=$(curl -fsS $api/events/31/reminder | jq '.to = "webmaster@choir.test"')
for _ in {1..12}; do curl -fsS $api/mail -d "$mail"; done
