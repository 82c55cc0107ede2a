/* Opens each library in turn, apart from the others, and calls one function of it. Usage: host [LIBRARY FUNCTION]... */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        void* address = library != NULL ? dlsym(library, argv[i + 1]) : NULL;
        if (address == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        int (*function)(void) = NULL;
        memcpy((void*)&function, (const void*)&address, sizeof function);
        if (function() != 0) return 1;
    }
    return 0;
}
