%module FftApi
%include "culvert.i"
%exceptions_switch(CULVERT_LIBRARY_FFT)
%import "culvert/types.h"
%include "culvert/fft.h"
