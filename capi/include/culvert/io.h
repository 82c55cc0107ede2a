/*
 * The io library: Matrix Market, CSV and NumPy files. All but .npz files may be compressed with gzip.
 *
 * A list of names is a text in which each name ends with a line feed.
 */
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

/*
 * What separates the cells of a CSV file.
 * @named CsvDelimiter
 */
enum culvert_delimiter_value {
    /** A comma. */
    CULVERT_DELIMITER_COMMA = 0,
    /** A semicolon. */
    CULVERT_DELIMITER_SEMICOLON = 1,
    /** A tab. */
    CULVERT_DELIMITER_TAB = 2,
    /** A vertical bar. */
    CULVERT_DELIMITER_BAR = 3
};

/*
 * How to read or write a CSV file. Reading finds out whatever is not given.
 * @named CsvOptions
 */
enum culvert_csv_option {
    /** (culvert_delimiter_value) What separates the cells. Writing uses a comma, or with decimal commas a semicolon. */
    CULVERT_OPTION_DELIMITER = 710,
    /** (bool) Whether a comma, and not a point, comes before the fraction of a number. */
    CULVERT_OPTION_DECIMAL_COMMA = 711,
    /** (texts) For reading: the names of the columns that are wanted, in that order. For writing: the header. */
    CULVERT_OPTION_COLUMNS = 712,
    /** (int64) For reading: the line of the header, from 1, or 0 if there is none. Whatever is above it is passed over.
     */
    CULVERT_OPTION_HEADER_LINE = 713
};

/*
 * How to write an .npz file.
 * @named NpzOptions
 */
enum culvert_npz_option {
    /** (bool) Whether to compress the arrays. By default they are only stored, which is much faster. */
    CULVERT_OPTION_COMPRESSED = 720
};

/**
 * Reads a Matrix Market file as a sparse float32, float64, complex64 or complex128 matrix, mirrored and with its
 * duplicates added. CULVERT_ANY_TYPE gives float64 or complex128. An integer that the type would round is refused.
 */
CULVERT_API culvert_status culvert_io_read_sparse(culvert_stream stream, const char* path, culvert_type type,
                                                  culvert_options options, culvert_sparse* matrix);

/** Reads a Matrix Market file as an array with two axes, as for a sparse matrix. An integer type works too. */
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

/** Gives the list of the names of the arrays in a NumPy .npz file. */
CULVERT_API culvert_status culvert_io_npz_names(culvert_stream stream, const char* path, const char** names);

/** Reads one array of an .npz file, as one of an .npy file is read. */
CULVERT_API culvert_status culvert_io_read_npz(culvert_stream stream, const char* path, const char* name,
                                               culvert_type type, culvert_options options, culvert_array* array);

/** Writes arrays under a list of names to an .npz file. */
CULVERT_API culvert_status culvert_io_write_npz(culvert_stream stream, const culvert_array* arrays, size_t count,
                                                const char* names, const char* path, culvert_options options);

/**
 * Reads a matrix that SciPy's save_npz wrote, in any of its formats. CULVERT_ANY_TYPE gives the file's own type, or
 * float64 for integers.
 */
CULVERT_API culvert_status culvert_io_read_sparse_npz(culvert_stream stream, const char* path, culvert_type type,
                                                      culvert_options options, culvert_sparse* matrix);

/** Writes a sparse matrix in compressed rows, for SciPy's load_npz. */
CULVERT_API culvert_status culvert_io_write_sparse_npz(culvert_stream stream, culvert_sparse matrix, const char* path,
                                                       culvert_options options);

/**
 * Reads the numbers of a CSV file as a matrix of a real type, where CULVERT_ANY_TYPE gives float64. An empty cell is
 * NaN. It also gives the list of the columns' names, which is empty if the file has no header.
 */
CULVERT_API culvert_status culvert_io_read_csv(culvert_stream stream, const char* path, culvert_type type,
                                               culvert_options options, culvert_array* array, const char** names);

/**
 * Writes a real matrix, or a vector as one column, as CSV. Each number has the fewest digits that read back the same.
 */
CULVERT_API culvert_status culvert_io_write_csv(culvert_stream stream, culvert_array array, const char* path,
                                                culvert_options options);

#endif
