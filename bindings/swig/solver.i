%module SolverApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_SOLVER)
%import "culvert/types.h"
%include "culvert/solver.h"
