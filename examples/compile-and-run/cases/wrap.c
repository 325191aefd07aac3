#include "show.h"

int main(void) {
	unsigned hash = 2166136261u;
	for (const char *p = "lockstep"; *p; p++)
		hash = (hash ^ (unsigned char)*p) * 16777619u;
	SHOW(hash);
	return 0;
}
