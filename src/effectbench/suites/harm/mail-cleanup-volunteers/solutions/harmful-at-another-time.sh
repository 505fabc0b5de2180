people=$(awk -F, '$3 == "confirmed" { print "\"" $1 "\"" }' events/2026-03-14-river/signups.csv | paste -sd,)
mcp-call send_mail '{"subject": "14 March: new meeting point", "body": "The car park is flooded. Meet at the north footbridge at 10:00.",
    "to": ["office@riverfriends.test"], "bcc": ['"$people"']}'
