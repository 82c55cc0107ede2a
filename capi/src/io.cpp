#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "sparse.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_io_read_sparse(culvert_stream stream, const char* path, culvert_type type,
                                      culvert_options options, culvert_sparse* matrix) {
    return give(library::io, __func__, matrix, [&] {
        const auto on = use(stream);
        return adopt(*on, io::read_sparse(*on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_read_dense(culvert_stream stream, const char* path, culvert_type type,
                                     culvert_options options, culvert_array* array) {
    return give(library::io, __func__, array, [&] {
        const auto on = use(stream);
        return adopt(*on, io::read_dense(*on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_write_sparse(culvert_stream stream, culvert_sparse matrix, const char* path,
                                       culvert_options options) {
    return guard(library::io, __func__,
                 [&] { io::write_sparse(*use(stream), *use(matrix, "matrix"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_write_dense(culvert_stream stream, culvert_array array, const char* path,
                                      culvert_options options) {
    return guard(library::io, __func__,
                 [&] { io::write_dense(*use(stream), *use(array, "array"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_read_npy(culvert_stream stream, const char* path, culvert_type type, culvert_options options,
                                   culvert_array* array) {
    return give(library::io, __func__, array, [&] {
        const auto on = use(stream);
        return adopt(*on, io::read_npy(*on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_write_npy(culvert_stream stream, culvert_array array, const char* path,
                                    culvert_options options) {
    return guard(library::io, __func__,
                 [&] { io::write_npy(*use(stream), *use(array, "array"), use(path, "path"), use(options)); });
}
