-- Each column by the numbers that Postgres gave it. One that is dropped and made again gets others.
select attrelid, attnum from pg_attribute join pg_class c on c.oid = attrelid
where relkind = 'r' and relnamespace = 'public'::regnamespace and attnum > 0 and not attisdropped order by 1, 2;
\echo end
