// Discrete Fourier transforms over any axes, and their frequencies.
#pragma once

#include "fourier/backend.hpp"
#include "handles/options.hpp"
#include "operations/operand.hpp"
#include "runtime/result.hpp"

namespace culvert::fourier {

struct Request {
    Kind kind;

    /// Whether the half that is stored is that of a signal, so that the directions are exchanged.
    bool hermitian = false;
};

/// Along one axis. A length of -1 follows from the axis's extent.
void transform(Stream& stream, Request request, const operations::Operand& x, int64_t length, int axis,
               const Options& options, Result y);

/// Over some axes, or with none given, over all.
void transform(Stream& stream, Request request, const operations::Operand& x, const Shape& axes, const Options& options,
               Result y);

void frequencies(Stream& stream, bool half, Type type, int64_t length, double spacing, const Options& options,
                 Result y);

/// Moves the frequency 0 to the middle of some axes, or back.
void shift(Stream& stream, bool back, const Block& x, const Shape& axes, const Options& options, Result y);

}  // namespace culvert::fourier
