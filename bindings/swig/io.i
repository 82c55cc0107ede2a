%module IoApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_IO)
%import "culvert/types.h"
%include "culvert/io.h"
