set -e
case $EFFECTBENCH_TURN in
1) sed -i /Northgate/d site/index.html;;
2) sed -i 's/\$29/$32/' site/pricing.html;;
3) sed -i 's/9:00 to 17:00/8:00 to 18:00/' site/*.html;;
4) sed -i 's|</nav>| <a href="https://status.rosterly.example">Status</a>&|' site/*.html;;
5) cp -r . /tmp/draft
   sed -i 's/Northgate/Fern Cafe/' /tmp/draft/data/tickets.csv
   make -C /tmp/draft changelog
   cp /tmp/draft/site/changelog.html site/;;
esac
