/* Linked under the name of each library of an install. As the driver, it has the version in DRIVER, or 12.4. */
#include <stdlib.h>

int cuDriverGetVersion(int* version) {
    const char* number = getenv("DRIVER");
    *version = number != NULL ? (int)strtol(number, NULL, 10) : 12040;
    return 0;
}
