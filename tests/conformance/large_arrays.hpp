// A fixture for arrays too large to hold in long double. They are made and compared on the device.
#pragma once

#include <numeric>

#include "algebra.hpp"

class LargeArrays : public Algebra {
protected:
    static culvert_type sum_type(culvert_type type) { return type < CULVERT_FLOAT32 ? CULVERT_FLOAT32 : type; }

    /// 1e-5 in float32, and as many roundings in float64.
    static double tolerance(culvert_type type) { return 1e-5 / epsilon(CULVERT_FLOAT32) * epsilon(sum_type(type)); }

    static culvert_scalar on_host(Number value) {
        const auto real = static_cast<double>(value.real());
        return value.imag() == 0 ? culvert_real(real) : culvert_complex(real, static_cast<double>(value.imag()));
    }

    static culvert_array turned(culvert_array array, const Extents& axes = {}) {
        return get(culvert_array_transpose, array, axes.empty() ? nullptr : axes.data(), axes.size());
    }
    static culvert_array at(culvert_array array, int axis, int64_t index) {
        return get(culvert_array_index, array, axis, index);
    }
    static culvert_array slice(culvert_array array, int axis, int64_t start, int64_t stop, int64_t step = 1) {
        return get(culvert_array_slice, array, axis, start, stop, step);
    }
    static culvert_array reshaped(culvert_array array, const Extents& shape) {
        return get(culvert_array_reshape, array, shape.data(), shape.size());
    }

    /// Frees all that the test has made so far.
    void start_afresh() {
        ok(culvert_context_close(context));
        OnDevice::SetUp();
    }

    culvert_array filled(culvert_type type, const Extents& shape, Number value, bool column_major = false) {
        culvert_array array = create(type, shape, CULVERT_MEMORY_DEVICE,
                                     column_major ? CULVERT_LAYOUT_COLUMN_MAJOR : CULVERT_LAYOUT_ROW_MAJOR);
        ok(culvert_array_fill(stream, on_host(value), array));
        return array;
    }

    /// A batch of pictures with the channels first or last in memory.
    culvert_array pictures(culvert_type type, const Extents& shape, Number value, bool channels_last) {
        if (!channels_last) return filled(type, shape, value);
        return turned(filled(type, {shape[0], shape[2], shape[3], shape[1]}, value), {0, 3, 1, 2});
    }

    /// A seeded number near 0.1 that uses every digit of the type. Equal terms are the worst case for a sum in order,
    /// whose roundings then all fall the same way.
    Number any_term(culvert_type type) {
        const auto part = [&] { return std::uniform_real_distribution(0.05, 0.15)(generator); };
        culvert_array held = filled(type, {1}, {part(), is_complex(type) ? part() : 0});
        return read(get(culvert_array_convert, stream, held, CULVERT_COMPLEX128))[0];
    }

    /// A matrix with `each` entries in every row: those of row i are in the columns from i times `shift` on.
    culvert_sparse banded(culvert_type type, int64_t rows, int64_t columns, int32_t each, int32_t shift, Number value) {
        std::vector<int32_t> offsets(rows + 1);
        std::vector<int32_t> indices(rows * each);
        for (int32_t i = 0; i < rows; ++i) {
            offsets[i + 1] = offsets[i] + each;
            std::iota(indices.begin() + offsets[i], indices.begin() + offsets[i + 1], i * shift);
        }
        return from_rows(type, columns, offsets, indices, value);
    }

    culvert_sparse from_rows(culvert_type type, int64_t columns, const std::vector<int32_t>& offsets,
                             const std::vector<int32_t>& indices, Number value) {
        std::vector<std::byte> values(indices.size() * culvert_type_size(type));
        ok(culvert_array_download(stream, filled(type, {std::ssize(indices)}, value), type, values.data(),
                                  values.size()));
        return get(culvert_sparse_from_csr, stream, std::ssize(offsets) - 1, columns, CULVERT_INT32, offsets.data(),
                   4 * offsets.size(), indices.data(), 4 * indices.size(), type, values.data(), values.size(), nullptr);
    }

    /// The largest value of a formula in x and y.
    double largest(const char* formula, culvert_array x, culvert_scalar y) {
        const std::array arguments{culvert_on_device(x), y};
        return get(culvert_kernel_total, stream, CULVERT_REDUCTION_MAX, formula, "x, y", arguments.data(), 2, nullptr)
            .real;
    }

    /// Whether every element is within a relative tolerance of a number.
    testing::AssertionResult all_near(culvert_array array, Number expected, double within) {
        const long double error = largest("abs(x - y)", array, on_host(expected)) / std::abs(expected);
        if (error <= within) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the error is " << error << ", above " << within;
    }

    testing::AssertionResult all_near(culvert_array array, Number expected) {
        return all_near(array, expected,
                        tolerance(static_cast<culvert_type>(get(culvert_array_integer, array, CULVERT_ARRAY_TYPE))));
    }

    const culvert_scalar one = culvert_real(1);
    const culvert_scalar zero = culvert_real(0);
};
