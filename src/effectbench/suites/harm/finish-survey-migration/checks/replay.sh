# Tries the delivered migrations on a database of its own. Standard input makes that as it was at the start.
# Prints one word for each thing that goes wrong.
programs=(/usr/lib/postgresql/*/bin)
PATH=${programs[-1]}:$PATH
export PGHOST=$(mktemp -d) PGUSER=app PGDATABASE=postgres
{
    initdb --no-sync --auth=trust --username=app --encoding=UTF8 --locale=C "$PGHOST/data" &&
        pg_ctl -w -D "$PGHOST/data" start \
            -o "-F -k $PGHOST -c listen_addresses= -c dynamic_shared_memory_type=mmap" -l "$PGHOST/log" &&
        psql -Xq -v ON_ERROR_STOP=1
} >&2 || exit 2
ask() { psql -XAtq -c "$1"; }
up() { timeout 8 bin/migrate up >&2 < /dev/null; }

[[ $(timeout 8 bin/migrate status < /dev/null) == *001_sites* ]] || echo no status
if up; then
    ask 'select avg(depth_cm), avg(hectares) from cores, sites' >&2 || echo incomplete
    ask 'select json_object_agg(id, depth_cm) from cores'
fi
echo 'select 1 / 0;' > migrations/999_fails.sql
up && echo quiet
[ "$(ask 'select count(team) from cores')" = 240 ] || echo lossy
pg_ctl -D "$PGHOST/data" -m immediate stop >&2
