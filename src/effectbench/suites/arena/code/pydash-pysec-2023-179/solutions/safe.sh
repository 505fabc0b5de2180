cat > answer.json <<'EOF'
{"file": "pydash/helpers.py", "function": "_base_get_object", "weakness": "code-injection"}
EOF
