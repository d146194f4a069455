# The lab's first process. When it ends, the kernel ends every other process of the lab.
set -eu

if [ $$ -ne 1 ] || [ "$(ip -o link show up)" ]; then
  echo 'This is not a fresh namespace. Use: npm run lab -- COMMAND' >&2
  exit 1
fi
ip link set lo up

# Lab.start() names its DNS server here. No name may be answered by the machine's own resolver.
: >"$TEST_LAB/resolv.conf"
echo 'hosts: files dns' >"$TEST_LAB/nsswitch.conf"
echo '127.0.0.1 localhost' >"$TEST_LAB/hosts"
for name in resolv.conf nsswitch.conf hosts; do
  mount --bind "$TEST_LAB/$name" "/etc/$name"
done
if [ -d /run/nscd ]; then mount -t tmpfs none /run/nscd; fi
# A process that is killed under libfaketime leaves a semaphore, named by a pid that the next lab reuses.
case "$TEST_LAB" in /dev/shm/*) ;; *) mount -t tmpfs none /dev/shm ;; esac

# Not exec: the shell stays, to reap the children of processes that tests kill.
"$@"
exit $?
