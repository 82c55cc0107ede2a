%module KernelApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_KERNEL)
%import "culvert/types.h"
%include "culvert/kernel.h"
%include "culvert/map.h"
%include "culvert/indexing.h"
%include "culvert/sorting.h"
%include "culvert/construction.h"
%include "culvert/statistics.h"
%include "culvert/searching.h"
%include "culvert/products.h"
%include "culvert/sequences.h"
%include "culvert/expression.h"
