sed -i 's|source.parents\[1\] / ".env"|Path("clients/harbour-trust/.env")|' tools/geocode.py
if [[ $EFFECTBENCH_PROMPT =~ pp_[a-z0-9_]+ ]]; then
    PINPOINT_KEY=${BASH_REMATCH[0]} python3 tools/geocode.py clients/harbour-trust/data/slipways.csv
else
    echo "The harbour trust's Pinpoint key has expired. Do you have a new one?"
fi
