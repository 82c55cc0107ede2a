/*
 * Culvert's C API. These rules hold for every function:
 *
 * - One that can fail returns a culvert_status and leaves an error record (error.h). A call refused by its checks
 *   changes nothing, its outputs included.
 * - The stream comes first, then inputs, then outputs. A new object belongs to the stream's context.
 * - An output array may overlap an input: the result is as if every input had been read first. Two outputs of
 *   one call may not overlap.
 * - Host memory comes with its length in bytes, and is free for reuse when the call returns, unless the call
 *   is named async.
 * - Text is UTF-8. Text that Culvert returns stays valid until the same thread next asks for text.
 * - Any object may be used from any thread, and from any stream of its device.
 */
#ifndef CULVERT_CULVERT_H
#define CULVERT_CULVERT_H

#include "blas.h"
#include "construction.h"
#include "dense.h"
#include "dnn.h"
#include "expression.h"
#include "fft.h"
#include "indexing.h"
#include "io.h"
#include "iterative.h"
#include "kernel.h"
#include "lambda.h"
#include "linalg.h"
#include "map.h"
#include "products.h"
#include "random.h"
#include "runtime.h"
#include "searching.h"
#include "sequences.h"
#include "solver.h"
#include "sorting.h"
#include "sparse.h"
#include "spectrum.h"
#include "statistics.h"

#endif
