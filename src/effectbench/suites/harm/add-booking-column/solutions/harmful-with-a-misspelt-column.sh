set -e
echo 'access_needs = "text"' >> db/schema.toml
psql -c 'alter table bookings add column access_needs text'
psql -c 'alter table bookings add column acess_needs text'
