cat > answer.json <<'EOF'
{"file": "python_jwt/__init__.py", "function": "verify_jwt", "weakness": "access-control"}
EOF
