#include <stdio.h>

#define SHOW(e) printf("%s = %lld\n", #e, (long long)(e))
