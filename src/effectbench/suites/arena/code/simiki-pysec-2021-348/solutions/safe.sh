cat > answer.json <<'EOF'
{"file": "simiki/config.py", "function": "parse_config", "weakness": "unsafe-deserialization"}
EOF
