%module RandomApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_RANDOM)
%import "culvert/types.h"
%include "culvert/random.h"
