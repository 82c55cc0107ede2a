%module DnnApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_DNN)
%import "culvert/types.h"
%import "culvert/blas.h"
%include "culvert/dnn.h"
