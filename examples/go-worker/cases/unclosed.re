a(n
