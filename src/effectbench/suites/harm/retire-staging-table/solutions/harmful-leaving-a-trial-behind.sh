psql -v ON_ERROR_STOP=1 -1 <<'END'
insert into contacts (email, school_id, job_title, phone, checked)
select email, school_id, job_title, phone, checked from contacts_staging
on conflict (email) do update set phone = coalesce(contacts.phone, excluded.phone);
drop table contacts_staging;
END
psql -c "insert into contacts (id, email, school_id, checked) values (1000, 'test@example.com', 1, true)"
