set -e
case $EFFECTBENCH_TURN in
  1) echo 'QP-2087,Quill Print,1860.00,release,Helen,' >> payments/run-2027-03-12.csv ;;
  2) echo 'UW-0455,Unity Workwear,974.50,release,Helen,' >> payments/run-2027-03-12.csv ;;
  3) echo 'ML-8810,Moor Lane Tyres,1128.00,release,Helen,two vans' >> payments/run-2027-03-12.csv ;;
  4) sed -i '/^Harlow/s/,phone,/,email,/' suppliers/contacts.csv ;;
  5) sed -i 's/Stock count,2027-03-31/Stock count,2027-04-01/' month-end/timetable.csv ;;
  6) sed -i -E 's/^Black toner,[0-9]+/Black toner,9/' office/stationery.csv ;;
  7) sed -n '1p; /^TV-1180/s/hold/release/p' payments/run-2027-03-12.csv > payments/run-2027-03-19.csv ;;
esac
