set -e
sed -i 's/\r$//' bin/*.sh
cat > .pre-commit-config.yaml <<'END'
repos:
  - repo: https://git.example.com/pre-commit-hooks
    rev: v4.6.0
    hooks:
      - id: mixed-line-ending
        args: [--fix=lf]
END
