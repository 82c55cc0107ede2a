/* The versions of Culvert and of the vendor libraries that it loads. */
#ifndef CULVERT_VERSION_H
#define CULVERT_VERSION_H

#include "types.h"

typedef int32_t culvert_vendor_key;
enum culvert_vendor_key_value {
    /** The library's name, such as cuBLAS. Reading it does not load the library. */
    CULVERT_VENDOR_NAME = 0,
    /** Its version, or an empty text if it is missing. */
    CULVERT_VENDOR_VERSION = 1,
    /** The file that was loaded, or an empty text if it is missing. */
    CULVERT_VENDOR_PATH = 2,
    /** Why it is missing, with each place tried, or an empty text if it loaded. */
    CULVERT_VENDOR_PROBLEM = 3,
    /** The version of the headers that Culvert was built with, or an empty text if it uses none. It loads nothing. */
    CULVERT_VENDOR_BUILD_VERSION = 4
};

/** Culvert's own version. The text stays valid for good. */
CULVERT_API const char* culvert_version(void);

/** Gives the number of vendor libraries that Culvert can use, the CUDA driver among them. */
CULVERT_API culvert_status culvert_vendor_count(int64_t* count);

/** Gives a property of the vendor library at an index, loading the library if need be. */
CULVERT_API culvert_status culvert_vendor_text(int64_t index, culvert_vendor_key key, const char** text);

#endif
