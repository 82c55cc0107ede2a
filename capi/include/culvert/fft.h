/*
 * The fft library: discrete Fourier transforms of any length, on cuda and cpu. No transform waits, and each can be
 * recorded in a graph. The input may be an expression. Its precision is that of the result: single for float32,
 * complex64 and 16-bit floats, and otherwise double.
 *
 * @methods Fourier
 * @param x (any type) the input
 * @param y (any type) the transform
 * @param length the length of the transform, to which the axis is cut or padded with zeros, or -1 for its extent
 * @param axis the axis to transform, where -1 is the last
 * @param axes the axes to transform, or none for all
 */
#ifndef CULVERT_FFT_H
#define CULVERT_FFT_H

#include "types.h"

/*
 * Which direction of a transform of n elements is divided by n.
 * @named FftNorm
 */
typedef int32_t culvert_scaling;
enum culvert_scaling_value {
    /** The inverse. This is the default. */
    CULVERT_SCALING_BACKWARD = 0,
    /** Neither: both are divided by √n, and keep lengths as they are. */
    CULVERT_SCALING_ORTHO = 1,
    /** The forward transform. */
    CULVERT_SCALING_FORWARD = 2
};

/*
 * The modes of a Fourier transform.
 * @named FftOptions
 */
enum culvert_fft_option {
    /** (culvert_scaling) Which direction is scaled. */
    CULVERT_OPTION_NORM = 800,
    /**
     * (axes) For a transform over several axes: its length along each, or -1 for the default. With no axes given, they
     * are those of the last axes.
     */
    CULVERT_OPTION_LENGTHS = 801
};

/**
 * Makes the transform along an axis.
 * @instance length=-1 axis=-1
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_fft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                           culvert_options options, culvert_array* y);

/**
 * Makes the inverse transform along an axis.
 * @instance length=-1 axis=-1
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_ifft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                            culvert_options options, culvert_array* y);

/**
 * Makes the transform of real numbers along an axis. Of n, it keeps the n / 2 + 1 frequencies that are not negative.
 * @instance length=-1 axis=-1
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_rfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                            culvert_options options, culvert_array* y);

/**
 * Makes the real numbers whose transform along an axis is this half of a spectrum.
 * @instance length=-1 axis=-1
 * @options FftOptions
 * @param length the length of the real result, or -1 for 2 (m - 1), where m is the axis's extent
 */
CULVERT_API culvert_status culvert_fft_irfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                             culvert_options options, culvert_array* y);

/**
 * Makes the real spectrum of a signal that is its own conjugate mirror image, from the first half of that.
 * @instance length=-1 axis=-1
 * @options FftOptions
 * @param length the length of the real result, or -1 for 2 (m - 1), where m is the axis's extent
 */
CULVERT_API culvert_status culvert_fft_hfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                            culvert_options options, culvert_array* y);

/**
 * Makes the first half of the signal whose spectrum is these real numbers.
 * @instance length=-1 axis=-1
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_ihfft(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                             culvert_options options, culvert_array* y);

/**
 * Makes the transform over some axes.
 * @instance
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_fftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                            culvert_options options, culvert_array* y);

/**
 * Makes the inverse transform over some axes.
 * @instance
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_ifftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                             culvert_options options, culvert_array* y);

/**
 * Makes the transform of real numbers over some axes, of which the last keeps half of its frequencies.
 * @instance
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_rfftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                             culvert_options options, culvert_array* y);

/**
 * Makes the real numbers whose transform over some axes is this half of a spectrum.
 * @instance
 * @options FftOptions
 */
CULVERT_API culvert_status culvert_fft_irfftn(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                              culvert_options options, culvert_array* y);

/**
 * Makes the frequency of each element of a transform, in cycles for each unit of the spacing.
 * @param length the number of samples
 * @param spacing the distance between samples
 * @param y the frequencies
 */
CULVERT_API culvert_status culvert_fft_fftfreq(culvert_stream stream, culvert_type type, int64_t length, double spacing,
                                               culvert_options options, culvert_array* y);

/**
 * Makes the frequency of each element of a transform of real numbers.
 * @param length the number of samples
 * @param spacing the distance between samples
 * @param y the frequencies
 */
CULVERT_API culvert_status culvert_fft_rfftfreq(culvert_stream stream, culvert_type type, int64_t length,
                                                double spacing, culvert_options options, culvert_array* y);

/**
 * Makes a copy with the frequency 0 moved to the middle of some axes.
 * @instance
 * @param x the spectrum
 * @param axes the axes to move along, or none for all
 * @param y the moved spectrum
 */
CULVERT_API culvert_status culvert_fft_fftshift(culvert_stream stream, culvert_array x, const int64_t* axes,
                                                size_t rank, culvert_options options, culvert_array* y);

/**
 * Makes a copy with the frequency 0 moved back from the middle of some axes to their start.
 * @instance
 * @param x the spectrum
 * @param axes the axes to move along, or none for all
 * @param y the moved spectrum
 */
CULVERT_API culvert_status culvert_fft_ifftshift(culvert_stream stream, culvert_array x, const int64_t* axes,
                                                 size_t rank, culvert_options options, culvert_array* y);

#endif
