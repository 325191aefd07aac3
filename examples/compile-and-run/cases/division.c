#include "show.h"

int main(void) {
	for (int n = -9; n <= 9; n += 6) {
		SHOW(n / 4);
		SHOW(n % 4);
	}
	return 0;
}
