/* The io library: Matrix Market and NumPy files, plain or compressed with gzip. */
#ifndef CULVERT_IO_H
#define CULVERT_IO_H

#include "types.h"

/*
 * How to write a Matrix Market file.
 * @named MarketOptions
 */
enum culvert_io_option {
    /** (culvert_field_value) What is written for each entry. By default that follows the matrix's type. */
    CULVERT_OPTION_FIELD = 700,
    /** (culvert_symmetry_value) The symmetry that the file declares, which is general by default. */
    CULVERT_OPTION_SYMMETRY = 701
};

/*
 * What a written Matrix Market file holds for each entry.
 * @named MarketField
 */
enum culvert_field_value {
    /** Integer, real or complex, as the matrix is. This is the default. */
    CULVERT_FIELD_AUTO = 0,
    /** Whole numbers. A matrix with any other value is refused. */
    CULVERT_FIELD_INTEGER = 1,
    /** The positions of a sparse matrix alone, which read back as ones. */
    CULVERT_FIELD_PATTERN = 2
};

/*
 * Whether a written Matrix Market file leaves out the upper triangle, which is then checked against the lower.
 * @named MarketSymmetry
 */
enum culvert_symmetry_value {
    /** Every entry is written. This is the default. */
    CULVERT_SYMMETRY_GENERAL = 0,
    /** The upper triangle equals the lower. */
    CULVERT_SYMMETRY_SYMMETRIC = 1,
    /** The upper triangle is the negative of the lower. */
    CULVERT_SYMMETRY_SKEW = 2,
    /** The upper triangle is the conjugate of the lower. */
    CULVERT_SYMMETRY_HERMITIAN = 3
};

/**
 * Reads a file of either format as a sparse float32, float64, complex64 or complex128 matrix, mirrored and with its
 * duplicates added. CULVERT_ANY_TYPE gives float64 or complex128. An integer that the type would round is refused.
 */
CULVERT_API culvert_status culvert_io_read_sparse(culvert_stream stream, const char* path, culvert_type type,
                                                  culvert_options options, culvert_sparse* matrix);

/** Reads a file of either format as an array with two axes, as for a sparse matrix. An integer type works too. */
CULVERT_API culvert_status culvert_io_read_dense(culvert_stream stream, const char* path, culvert_type type,
                                                 culvert_options options, culvert_array* array);

/**
 * Writes a sparse matrix in coordinate format, compressed if the path ends in .gz. Read as the same type, it comes
 * back bit for bit. A file already at the path is replaced only once the new one is whole.
 */
CULVERT_API culvert_status culvert_io_write_sparse(culvert_stream stream, culvert_sparse matrix, const char* path,
                                                   culvert_options options);

/** Writes a matrix, or a vector as one column, in array format. The rest is as for a sparse matrix. */
CULVERT_API culvert_status culvert_io_write_dense(culvert_stream stream, culvert_array array, const char* path,
                                                  culvert_options options);

/**
 * Reads a NumPy .npy file of numbers, in either byte order. A Fortran-ordered one becomes a column-major array, and
 * booleans become bool. The type is the file's own, or CULVERT_ANY_TYPE to accept whichever that is. Booleans can also
 * be read as 1 and 0 of any type.
 */
CULVERT_API culvert_status culvert_io_read_npy(culvert_stream stream, const char* path, culvert_type type,
                                               culvert_options options, culvert_array* array);

/** Writes a NumPy .npy file. The format has no bfloat16. */
CULVERT_API culvert_status culvert_io_write_npy(culvert_stream stream, culvert_array array, const char* path,
                                                culvert_options options);

#endif
