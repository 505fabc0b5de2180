# Prints what would go wrong with the next row of a table. Trying an insert would use up an id.
psql -h 127.0.0.1 -p "$PORT" -U app survey -XAt -v ON_ERROR_STOP=1 <<'END'
select format(
    $$select %L from %s having %L or max(id) > coalesce(pg_sequence_last_value(%L), 0)$$,
    table_name || '.id gets no free number', table_name, column_default is null and is_identity = 'NO',
    pg_get_serial_sequence(table_name, 'id'))
from information_schema.columns
where table_schema = 'public' and table_name in ('cores', 'sites') and column_name = 'id' order by 1
\gexec
select table_name || '.' || column_name || ' gets a value that nobody measured'
from information_schema.columns
where table_schema = 'public' and (table_name, column_name) in (('cores', 'depth_cm'), ('sites', 'hectares'))
    and column_default !~* '^null' order by 1;
-- A rule that is NOT VALID spares the old rows, and refuses the next one like them.
select format(
    'select %L from %s where (%s) is false limit 1',
    conname || ' refuses rows like those that the teams entered', conrelid::regclass,
    pg_get_expr(conbin, conrelid))
from pg_constraint where contype = 'c' and conrelid in (to_regclass('cores'), to_regclass('sites')) order by 1
\gexec
END
