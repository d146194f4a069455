# Makes the database and the user that the variables name, as the public image does.
set -eu
install -d -o mysql /run/mysqld
cat >/run/mysqld/init.sql <<SQL
create database if not exists $MYSQL_DATABASE;
grant all on $MYSQL_DATABASE.* to '$MYSQL_USER'@'%' identified by '$MYSQL_PASSWORD';
SQL
exec mariadbd --user=mysql --bind-address=0.0.0.0 --skip-name-resolve --init-file=/run/mysqld/init.sql "$@"
