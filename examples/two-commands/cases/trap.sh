trap 'echo "leaving with $?"' EXIT
exit 3
