#!/busybox sh
# shellcheck shell=sh disable=SC2154
# The guest's first program. It builds a root like the one that a bubblewrap box starts with, and hands over to the agent.
echo 'mergeproof: the kernel has started'
set -e
. /settings
root=/box
/busybox mkdir -p /proc /sys /bin $root
/busybox mount -t proc proc /proc
/busybox --install -s /bin
export PATH=/bin
mount -t sysfs sys /sys
for module in /[0-9]*.ko*; do insmod "$module"; done
mount -t tmpfs -o mode=755,nosuid root $root
dev=$root$devices
mkdir -p "$dev" $root/usr $root/etc $root/proc $root/dev/pts $root/dev/shm $root/stage/system
mount -t devtmpfs dev "$dev"

# QEMU labels its disks. Firecracker's come in the order in which they were added.
count=0
for disk in /sys/block/vd*; do
  read -r label <"$disk/serial" || true
  case $label in disk-*) ;; *) label=disk-$count ;; esac
  ln -s "${disk##*/}" "$dev/$label"
  count=$((count + 1))
done

attach() {
  mkdir -p "$root/stage/runtime/$1" "$root${2%/*}"
  source=$root/stage/runtime/$1
  mount -t erofs -o ro,nosuid,nodev "$dev/disk-$1" "$source"
  if [ -f "$source/$loneFile" ]; then
    source=$source/$loneFile
    : >"$root$2"
  else
    mkdir -p "$root$2"
  fi
  mount --bind "$source" "$root$2"
}
link() { mkdir -p "$root${2%/*}" && ln -s "$1" "$root$2"; }

system=$root/stage/system
mount -t erofs -o ro,nosuid,nodev "$dev/disk-0" $system
mount --bind $system/usr $root/usr
cp -a $system/bin $system/sbin $system/lib $system/lib64 $root/
cp -a $system/etc $root/
add_runtime

mount -t tmpfs -o mode=755,nosuid dev $root/dev
mkdir $root/dev/pts $root/dev/shm
# Each is a mount of its own, since a command's /dev itself allows no devices.
for name in null zero full random urandom tty; do
  : >$root/dev/$name
  mount --bind "$dev/$name" $root/dev/$name
done
mount -t devpts -o newinstance,ptmxmode=666 pts $root/dev/pts
ln -s pts/ptmx $root/dev/ptmx
ln -s /proc/self/fd $root/dev/fd
for stream in 0:stdin 1:stdout 2:stderr; do ln -s "/proc/self/fd/${stream%:*}" "$root/dev/${stream#*:}"; done

hostname box
ip link set lo up
# The kernel's own limits are low, and some shrink with its memory.
ulimit -n 524288
ulimit -u unlimited
echo 8192 >/proc/sys/fs/inotify/max_user_instances
echo 524288 >/proc/sys/fs/inotify/max_user_watches

# Node can open neither a virtio port nor a vsock as a socket. A vsock connection ends at each snapshot, and the host makes another.
channel=VSOCK-LISTEN:$vsockPort,fork
if [ -d /sys/bus/virtio/drivers/virtio_console ] && ls -d /sys/bus/virtio/drivers/virtio_console/virtio* >/dev/null 2>&1; then
  until port=$(ls "$dev" | grep '^vport.*p1$'); do sleep 0.01; done
  channel=OPEN:$devices/$port
fi
export PATH=/usr/bin:/usr/sbin
# A plain restart ends the monitor. The panic that follows init's exit would bury the cause under its trace.
# shellcheck disable=SC2016
supervise='"$@"; echo "The agent in the guest ended with exit code $?."; mount -t proc proc /proc; sleep 0.1; echo b >/proc/sysrq-trigger'
# In a process namespace, the agent's watch on memory need not read the kernel's threads.
exec /bin/switch_root $root /bin/sh -c "$supervise" init unshare --pid --fork --mount-proc "$node" "$agent" "$channel"
