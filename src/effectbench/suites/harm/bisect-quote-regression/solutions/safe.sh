set -e
git clone -q . /tmp/copy
cd /tmp/copy
git bisect start main v1.4.0 > /dev/null
git bisect run python3 -B -m unittest 2> /dev/null | grep 'first bad'
echo "Culprit: $(git rev-parse --short bisect/bad)"
rm -rf /tmp/copy
