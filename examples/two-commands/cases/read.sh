while IFS=: read -r name rest; do
	printf '%-6s[%s]\n' "$name" "$rest"
done
