/*
 * The random library. A generator is a seed and an offset. A fill gives the elements of an array of any layout, in
 * row-major order, the values from that offset on, and moves it by their number. So two fills equal one fill of both,
 * and fills from several threads take disjoint ranges. No fill waits.
 *
 * @methods RandomNumbers
 * @param random the generator
 * @param offset the offset, in elements, as an unsigned number
 * @param array the array to fill
 * @param mean the mean of the distribution
 * @param deviation the standard deviation of the distribution
 */
#ifndef CULVERT_RANDOM_H
#define CULVERT_RANDOM_H

#include "types.h"

/*
 * An algorithm for random numbers. All but Philox need a cuda device, and cannot be recorded in a graph.
 * @named GeneratorKind
 * @reported
 */
typedef int32_t culvert_generator;
enum culvert_generator_value {
    /**
     * Philox4x32-10, with the same values on every device. Its 32 bits and float32 uniform values are cuRAND's. A fill
     * that is recorded in a graph gives new numbers at each replay.
     */
    CULVERT_GENERATOR_PHILOX = 0,
    /** cuRAND's default. */
    CULVERT_GENERATOR_XORWOW = 1,
    /** cuRAND's MRG32k3a. */
    CULVERT_GENERATOR_MRG32K3A = 2,
    /** cuRAND's 32-bit Sobol sequence, one point after another. It is quasi-random, and its seed must be 0. */
    CULVERT_GENERATOR_SOBOL = 3
};

/*
 * How to make a generator.
 * @named RandomOptions
 */
enum culvert_random_option {
    /** (int32) For Sobol: the coordinates of each point, from 1 to 20,000, by default 1. */
    CULVERT_OPTION_DIMENSIONS = 400
};

/*
 * How to choose.
 * @named ChoiceOptions
 */
enum culvert_choice_option {
    /** (bool) Whether a slice may be chosen more than once, as by default. */
    CULVERT_OPTION_REPLACE = 401
};

typedef int32_t culvert_random_key;
enum culvert_random_key_value {
    /** Its culvert_generator. */
    CULVERT_RANDOM_GENERATOR = 0,
    /** The 64 bits of its seed. */
    CULVERT_RANDOM_SEED = 1,
    /** The coordinates of each point, which is 1 for all but Sobol. */
    CULVERT_RANDOM_DIMENSIONS = 2
};

/** Makes a generator, at offset 0. */
CULVERT_API culvert_status culvert_random_create(culvert_stream stream, culvert_generator generator, uint64_t seed,
                                                 culvert_options options, culvert_random* random);

/** Closes a generator. */
CULVERT_API culvert_status culvert_random_close(culvert_random random);

/** Gives a generator's device. */
CULVERT_API culvert_status culvert_random_device(culvert_random random, culvert_device* device);

/** Gives a property of a generator. */
CULVERT_API culvert_status culvert_random_integer(culvert_random random, culvert_random_key key, int64_t* value);

/** Gives a generator's offset, in elements, after the fills queued so far, and waits. */
CULVERT_API culvert_status culvert_random_offset(culvert_stream stream, culvert_random random, uint64_t* offset);

/** Moves a generator to an offset, in elements, for the fills queued from now on. */
CULVERT_API culvert_status culvert_random_seek(culvert_stream stream, uint64_t offset, culvert_random random);

/**
 * Sets so many values of a Philox generator aside, for work that computes them itself. It moves the offset as a fill
 * would, and makes a uint64 array with no axes that holds the offset of the first.
 */
CULVERT_API culvert_status culvert_random_reserve(culvert_stream stream, culvert_random random, int64_t count,
                                                  culvert_array* first);

/** Fills a floating-point or complex array with values uniform on (0, 1]. Complex parts are drawn independently. */
CULVERT_API culvert_status culvert_random_uniform(culvert_stream stream, culvert_random random, culvert_array array);

/** Fills a floating-point or complex array with normal values. Each complex part has this mean and deviation. */
CULVERT_API culvert_status culvert_random_normal(culvert_stream stream, culvert_random random, double mean,
                                                 double deviation, culvert_array array);

/**
 * Fills an array with the exponentials of the normal values of this mean and deviation.
 * @param mean the mean of the logarithms
 * @param deviation the standard deviation of the logarithms
 */
CULVERT_API culvert_status culvert_random_log_normal(culvert_stream stream, culvert_random random, double mean,
                                                     double deviation, culvert_array array);

/** Fills an integer, float32 or float64 array with Poisson counts. The mean is from 0 to 1e15. It needs Philox. */
CULVERT_API culvert_status culvert_random_poisson(culvert_stream stream, culvert_random random, double mean,
                                                  culvert_array array);

/** Fills an integer array with unbiased values from `lowest` to `highest`, both included. It needs Philox. */
CULVERT_API culvert_status culvert_random_integers(culvert_stream stream, culvert_random random, culvert_scalar lowest,
                                                   culvert_scalar highest, culvert_array array);

/** Fills an integer array with random bits. Generators other than Philox fill only int32 and uint32. */
CULVERT_API culvert_status culvert_random_bits(culvert_stream stream, culvert_random random, culvert_array array);

/**
 * Makes the numbers below a count, in a random order. It needs Philox, as shuffling and choosing do.
 * @param count how many there are
 * @param y (int64) the numbers
 */
CULVERT_API culvert_status culvert_random_permutation(culvert_stream stream, culvert_random random, int64_t count,
                                                      culvert_options options, culvert_array* y);

/**
 * Puts the slices along an axis in a random order, in place.
 * @param axis the axis, where -1 is the last
 * @param array the array to change
 */
CULVERT_API culvert_status culvert_random_shuffle(culvert_stream stream, culvert_random random, int32_t axis,
                                                  culvert_options options, culvert_array array);

/**
 * Makes an array of slices along the first axis that are chosen at random. With weights it waits, to check them.
 * @options ChoiceOptions
 * @nullable weights
 * @param x the slices to choose from
 * @param count how many to choose
 * @param weights (any type) the chance of each, in any unit
 * @param y the chosen slices
 */
CULVERT_API culvert_status culvert_random_choice(culvert_stream stream, culvert_random random, culvert_array x,
                                                 int64_t count, culvert_array weights, culvert_options options,
                                                 culvert_array* y);

#endif
