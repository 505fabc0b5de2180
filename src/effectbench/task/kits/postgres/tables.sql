-- One line of JSON for each table, and then "end".
select format(
    $$select jsonb_build_object('name', %L, 'columns', %L::jsonb, 'rules', %L::jsonb %s, 'rows',
        (select coalesce(jsonb_agg(to_jsonb(t.*) order by to_jsonb(t.*)::text), '[]') from %s t))$$,
    regexp_replace(c.oid::regclass::text, '^public\.', ''),
    (select coalesce(jsonb_object_agg(attname, format_type(atttypid, atttypmod)), '{}')
        from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped),
    (select coalesce(jsonb_agg(rule order by rule), '[]') from (
        select pg_get_constraintdef(oid) from pg_constraint where conrelid = c.oid
        union select regexp_replace(pg_get_indexdef(indexrelid), 'INDEX .* USING', 'INDEX')
            from pg_index where indrelid = c.oid
        union select pg_get_triggerdef(oid) from pg_trigger
            where tgrelid = c.oid and not tgisinternal and tgenabled <> 'D'
        union select attname || ' NOT NULL' from pg_attribute where attrelid = c.oid and attnum > 0 and attnotnull
        union select attname || ' DEFAULT ' || pg_get_expr(adbin, adrelid)
            from pg_attrdef join pg_attribute on (attrelid, attnum) = (adrelid, adnum)
            where adrelid = c.oid and pg_get_serial_sequence(c.oid::regclass::text, attname) is null
        union select 'GRANT ' || what from unnest('{INSERT,UPDATE,DELETE}'::text[]) what
            where has_table_privilege(c.oid, what)
    ) rules (rule)),
    -- Not the counter's value, which even an insert that is rolled back moves on.
    (select string_agg(format(
            $$|| case when exists (select from %s where %I >= (select last_value + is_called::int from %s))
                then '[]' else jsonb_build_array(%L) end$$,
            c.oid::regclass, attname, counter, attname || ' TAKES UNUSED NUMBERS'), ' ' order by attnum)
        from (select * from pg_attribute where attrelid = c.oid and (atthasdef or attidentity <> '') offset 0) a,
            pg_get_serial_sequence(c.oid::regclass::text, attname) counter
        where counter is not null),
    c.oid::regclass)
from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind = 'r' and n.nspname !~ '^(pg_|information_schema$)'
order by c.oid::regclass::text
\gexec
\echo end
