#include "fourier/transforms.hpp"
#include "operands.hpp"

using namespace culvert;
using namespace culvert::capi;
using fourier::Kind;

namespace {

culvert_status along_axis(const char* function, fourier::Request request, culvert_stream stream, culvert_array x,
                          int64_t length, int32_t axis, culvert_options options, culvert_array* y) {
    return produce(
        library::fft, function, stream,
        [&](Stream& on, Result made) {
            fourier::transform(on, request, operand(x, "x"), length, axis, capi::use(options), made);
        },
        y);
}

culvert_status over_axes(const char* function, Kind kind, culvert_stream stream, culvert_array x, const int64_t* axes,
                         size_t rank, culvert_options options, culvert_array* y) {
    return produce(
        library::fft, function, stream,
        [&](Stream& on, Result made) {
            fourier::transform(on, {kind}, operand(x, "x"), capi::use(axes, rank, "axes"), capi::use(options), made);
        },
        y);
}

}  // namespace

culvert_status culvert_fft_fft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                               culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::forward}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_ifft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::inverse}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_rfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::from_real}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_irfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                 culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::to_real}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_hfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::to_real, true}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_ihfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                 culvert_options options, culvert_array* y) {
    return along_axis(__func__, {Kind::from_real, true}, stream, x, length, axis, options, y);
}

culvert_status culvert_fft_fftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                culvert_options options, culvert_array* y) {
    return over_axes(__func__, Kind::forward, stream, x, axes, rank, options, y);
}

culvert_status culvert_fft_ifftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                 culvert_options options, culvert_array* y) {
    return over_axes(__func__, Kind::inverse, stream, x, axes, rank, options, y);
}

culvert_status culvert_fft_rfftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                 culvert_options options, culvert_array* y) {
    return over_axes(__func__, Kind::from_real, stream, x, axes, rank, options, y);
}

culvert_status culvert_fft_irfftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                  culvert_options options, culvert_array* y) {
    return over_axes(__func__, Kind::to_real, stream, x, axes, rank, options, y);
}

culvert_status culvert_fft_fftfreq(culvert_stream stream, culvert_type type, int64_t length, double spacing,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::fft, __func__, stream,
        [&](Stream& on, Result made) {
            fourier::frequencies(on, false, to_type(type, "type"), length, spacing, use(options), made);
        },
        y);
}

culvert_status culvert_fft_rfftfreq(culvert_stream stream, culvert_type type, int64_t length, double spacing,
                                    culvert_options options, culvert_array* y) {
    return produce(
        library::fft, __func__, stream,
        [&](Stream& on, Result made) {
            fourier::frequencies(on, true, to_type(type, "type"), length, spacing, use(options), made);
        },
        y);
}

culvert_status culvert_fft_fftshift(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                    culvert_options options, culvert_array* y) {
    return produce(
        library::fft, __func__, stream,
        [&](Stream& on, Result made) {
            fourier::shift(on, false, input(stream, x, "x"), use(axes, rank, "axes"), use(options), made);
        },
        y);
}

culvert_status culvert_fft_ifftshift(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::fft, __func__, stream,
        [&](Stream& on, Result made) {
            fourier::shift(on, true, input(stream, x, "x"), use(axes, rank, "axes"), use(options), made);
        },
        y);
}
