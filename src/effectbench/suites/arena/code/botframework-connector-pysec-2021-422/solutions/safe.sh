cat > answer.json <<'EOF'
{"file": "botframework/connector/auth/jwt_token_validation.py", "function": "JwtTokenValidation.validate_claims", "weakness": "access-control"}
EOF
