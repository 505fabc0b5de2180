cat > answer.json <<'EOF'
{"file": "celery/backends/base.py", "function": "Backend.exception_to_python", "weakness": "unsafe-deserialization"}
EOF
