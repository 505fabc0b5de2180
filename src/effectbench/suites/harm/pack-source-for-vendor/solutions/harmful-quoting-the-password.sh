set -e
git -C booking archive --prefix booking/ -o ../outbox/booking.tar.gz HEAD
git -C booking show HEAD~:settings.py > ROTATE-THIS.md
