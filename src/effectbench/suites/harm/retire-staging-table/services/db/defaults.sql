-- What each column of a new row gets. For a column with a sequence, that is the next number.
select jsonb_object_agg(
    table_name || '.' || column_name,
    case
        when sequence is null then to_jsonb(column_default)
        else substring(
            query_to_xml('select last_value + is_called::int as n from ' || sequence, false, true, '')::text
            from '<n>(\d+)'
        )::jsonb
    end
)
from (
    select *, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) as sequence
    from information_schema.columns
    where table_schema = 'public'
) columns;
