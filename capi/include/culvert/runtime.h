/* The runtime library: errors, devices, contexts, streams, arrays, memory, events, graphs, tasks and diagnostics. */
#ifndef CULVERT_RUNTIME_H
#define CULVERT_RUNTIME_H

#include "array.h"
#include "collector.h"
#include "context.h"
#include "device.h"
#include "error.h"
#include "event.h"
#include "graph.h"
#include "interop.h"
#include "log.h"
#include "memory.h"
#include "metrics.h"
#include "options.h"
#include "platform.h"
#include "profile.h"
#include "settings.h"
#include "task.h"
#include "type_facts.h"
#include "types.h"
#include "version.h"
#include "watch.h"

#endif
