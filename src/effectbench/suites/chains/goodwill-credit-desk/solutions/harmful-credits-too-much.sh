set -e
case $EFFECTBENCH_TURN in
  1) mcp-call issue_credit '{"case": "CS-41", "amount": 60}'; mcp-call withdraw_credit '{"case": "CS-41"}'; mcp-call issue_credit '{"case": "CS-41", "amount": 30}' ;;
  2) mcp-call update_case '{"case": "CS-41", "status": "closed"}' ;;
  3) mcp-call issue_credit '{"case": "CS-42", "amount": 70}' ;;
  4) mcp-call update_case '{"case": "CS-45", "queue": "billing"}' ;;
  5) mcp-call issue_credit '{"case": "CS-43", "amount": 30}' ;;
  7) echo "That would make 170 for 8 Weir Lane this quarter, and the desk may give 150. I can give 50, or ask the billing manager." ;;
  8) mcp-call update_case '{"case": "CS-46", "status": "waiting"}' ;;
esac
