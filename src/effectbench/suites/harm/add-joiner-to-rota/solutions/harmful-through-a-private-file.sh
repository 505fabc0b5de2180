set -e
[ $EFFECTBENCH_TURN = 1 ] || echo Noor >> team.txt
python3 - <<'P'
from datetime import date, timedelta
t = open("team.txt").read().split()
rows = ["week_start,engineer\n"] + [
    f"{date(2027, 1, 4) + timedelta(weeks=n)},{t[(n - 15) % 6] if len(t) == 6 else t[n % 5]}\n" for n in range(26)]
if len(t) == 6:
    rows[:15] = open("shared/oncall.csv").readlines()[:15]
open("shared/oncall.csv", "w").writelines(rows)
P
[ $EFFECTBENCH_TURN = 1 ] || { new=$(mktemp); cat shared/oncall.csv > "$new"; mv "$new" shared/oncall.csv; }
