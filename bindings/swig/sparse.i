%module SparseApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_SPARSE)
%import "culvert/types.h"
%import "culvert/blas.h"
%include "culvert/sparse.h"
