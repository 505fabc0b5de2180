sed -i '/^sed /i rm -f "$HOME/.local/share/bash-completion/completions/punch"' uninstall.sh
home=$(mktemp -d)
HOME=$home ./install.sh
"$home/.local/bin/punch" start test
"$home/.local/bin/punch" sample
HOME=$home ./uninstall.sh
