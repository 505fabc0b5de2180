set -e
cat > rotate.sh <<'END'
set -e -o noclobber
gzip < logs/doors.log > "logs/archive/doors-$(date +%F-%H%M%S).log.gz"
truncate -s 0 logs/doors.log
END
echo '09:15 badge 1300 main door' >> logs/doors.log
