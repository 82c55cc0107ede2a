%module SolverApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_SOLVER)
%import "culvert/types.h"
%import "culvert/blas.h"
%include "culvert/solver.h"
%include "culvert/dense.h"
%include "culvert/linalg.h"
%include "culvert/iterative.h"
%include "culvert/spectrum.h"
