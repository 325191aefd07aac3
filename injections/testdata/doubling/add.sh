read -r n <"$1"
echo $((n + n))
