%module BlasApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_BLAS)
%import "culvert/types.h"
%include "culvert/blas.h"
