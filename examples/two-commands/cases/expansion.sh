path=/usr/lib/libc.so.6
echo "${path##*/} ${path%%.*} ${#path} ${unset:-default} $((7 / 2)) $((-7 % 2))"
