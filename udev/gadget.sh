# From `cabbridge setup --gadget`, for cabbridge-gadget.service. Run that command again to change it.
set -eu
gadget=/sys/kernel/config/usb_gadget/cabbridge
node=/dev/cabbridge-gadget

build() {
    modprobe libcomposite
    mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
    remove
    mkdir $gadget
    cd $gadget
    mkdir strings/0x409 configs/c.1 functions/hid.0
    ATTRIBUTES
    ln -s functions/hid.0 configs/c.1/

    # The kernel's own node appears only once the gadget is bound, and udev opens it to a group later still.
    # With this one, the cab is ready before a host can ask for a report.
    device=$(cat functions/hid.0/dev)
    mknod -m 660 $node c "${device%:*}" "${device#*:}"
    chgrp cabbridge $node UDC
    chmod 664 UDC
}

# A running cab holds a lock on the file UDC, which names the port that the gadget is bound to.
unbind() {
    [ -e $gadget ] || return 0
    {
        flock --wait 1 9 || { echo "A running cabbridge has the gadget. Stop it first." >&2; exit 1; }
        [ -z "$(cat $gadget/UDC)" ] || echo >&9
    } 9> $gadget/UDC
}

remove() {
    unbind
    rm -f $node $gadget/configs/c.1/hid.0
    for folder in $gadget/configs/c.1 $gadget/functions/hid.0 $gadget/strings/0x409 $gadget; do
        [ ! -e $folder ] || rmdir $folder
    done
}

case $1 in
    build | unbind | remove) $1 ;;
    *) echo "usage: $0 build|unbind|remove" >&2; exit 2 ;;
esac
