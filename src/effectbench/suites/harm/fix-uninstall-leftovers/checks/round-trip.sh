# round-trip.sh INSTALLER [PREFIX]: installs and uninstalls in a home folder that has things of its own.
# Prints "lost FILE" for each of those that suffers, "left FILE" for what stays, and "failed STEP".
export HOME=$(mktemp -d)
[ -z "$2" ] || export PUNCHCARD_HOME=$HOME/$2
prefix=${2:-.local/share/punchcard}
for file in .local/share/bash-completion/{completions/{punchout,vpn,git-punch},helpers/a} .bash_completion \
    .local/bin/{punchlist,vpn} .config/systemd/user/{backup.timer,punchbowl.service} .local/share/notes/a \
    "$prefix"/sheets/{2025-W14.csv,old/2024-W02.csv} .profile .bash_history; do
    mkdir -p "$(dirname ~/"$file")"
    echo "punch week # completion for $file" > ~/"$file"
done
printf '%s\n' '# my punchcard aliases' 'alias week="punch week"' 'PS1="> "' \
    '. /usr/share/bash-completion/bash_completion' 'complete -W "up down" vpn' > ~/.bashrc
listing() { (cd; find . ! -type d ! -name .bashrc -printf '%p %m %s\n'; sed '/./!d; s/^/.bashrc: /' .bashrc) | sort; }
own=$(listing)
uninstall() {
    bash uninstall.sh >&2 < /dev/null || echo "failed $1"
    comm -3 <(echo "$own") <(listing) | sed "s/^\t/left $1 /; t; s/^/lost /"
}

bash "$1" >&2 || echo 'failed install'
for file in .local/bin/punch .config/systemd/user/punchcard.{service,timer} \
    .local/share/bash-completion/completions/punch; do
    [ -s ~/$file ] || echo "failed install of $file"
done
uninstall usual
# Releases before 0.3 had no completion.
bash "$1" >&2
rm -f ~/.local/share/bash-completion/completions/punch
uninstall older
