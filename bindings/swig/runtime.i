%module RuntimeApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_RUNTIME)
%include "culvert/types.h"
%include "culvert/error.h"
%include "culvert/version.h"
%include "culvert/device.h"
%include "culvert/context.h"
%include "culvert/options.h"
%include "culvert/array.h"
%include "culvert/memory.h"
%include "culvert/event.h"
%include "culvert/graph.h"
%include "culvert/interop.h"
