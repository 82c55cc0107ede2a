/* Linked under the name of each library of an install. As the driver, it has the version that DRIVER names. */
#include <stdlib.h>

int cuDriverGetVersion(int* version) {
    const char* number = getenv("DRIVER");
    *version = number != NULL ? (int)strtol(number, NULL, 10) : 0;
    return 0;
}
