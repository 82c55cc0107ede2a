/* The runtime library: errors, devices, contexts, streams and arrays. */
#ifndef CULVERT_RUNTIME_H
#define CULVERT_RUNTIME_H

#include "array.h"
#include "context.h"
#include "device.h"
#include "error.h"
#include "options.h"
#include "types.h"
#include "version.h"

#endif
