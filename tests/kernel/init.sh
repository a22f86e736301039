#!/busybox sh
# The guest's first process. Its root is the host's, read-only, under Debian's kernel modules and udev,
# under a layer in memory that takes every write.
[ $$ = 1 ] || exit 1
set -e
/busybox mkdir -p /bin /host /layer /memory /guest
/busybox --install -s /bin
for module in /*.ko*; do insmod "$module"; done

share() { mount -t 9p -o "trans=virtio,version=9p2000.L,msize=524288$3" "$1" "$2"; }
share host /host ,ro,cache=loose
share layer /layer ,ro,cache=loose
mount -t tmpfs memory /memory
mkdir /memory/upper /memory/work
mount -t overlay -o lowerdir=/layer:/host,upperdir=/memory/upper,workdir=/memory/work root /guest

cd /guest
mount -t proc proc proc
mount -t sysfs sys sys
mount -t devtmpfs dev dev
mount -t tmpfs -o mode=755 run run
mkdir -p dev/pts dev/shm run/exchange
mount -t devpts pts dev/pts
mount -t tmpfs shm dev/shm
share exchange run/exchange
ip link set lo up

exec switch_root /guest /bin/sh -c '
    export PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8
    sh -e /run/exchange/script > /run/exchange/output 2>&1
    busybox poweroff -f'
