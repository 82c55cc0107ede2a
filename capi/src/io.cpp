#include "io/csv/csv.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/npz/npz.hpp"
#include "oversight/watch.hpp"
#include "sparse.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

std::string as_list(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) list += name + '\n';
    return list;
}

// A guard for a function that reads a file. read(stream) gives its result.
template <class T, class F>
culvert_status guard_reading(const char* function, culvert_stream stream, T* output, F read) {
    return give(library::io, function, output, [&] {
        const auto on = capi::use(stream);
        const Watched watched(on->context());
        return read(*on);
    });
}

// A program that has been interrupted may still want to save its work.
template <class F>
culvert_status guard_writing(const char* function, F write) {
    const stop::Shield shield;
    return guard(library::io, function, write);
}

}  // namespace

culvert_status culvert_io_read_sparse(culvert_stream stream, const char* path, culvert_type type,
                                      culvert_options options, culvert_sparse* matrix) {
    return guard_reading(__func__, stream, matrix, [&](Stream& on) {
        return adopt(on, io::read_sparse(on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_read_dense(culvert_stream stream, const char* path, culvert_type type,
                                     culvert_options options, culvert_array* array) {
    return guard_reading(__func__, stream, array, [&](Stream& on) {
        return adopt(on, io::read_dense(on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_write_sparse(culvert_stream stream, culvert_sparse matrix, const char* path,
                                       culvert_options options) {
    return guard_writing(
        __func__, [&] { io::write_sparse(*use(stream), *use(matrix, "matrix"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_write_dense(culvert_stream stream, culvert_array array, const char* path,
                                      culvert_options options) {
    return guard_writing(__func__,
                         [&] { io::write_dense(*use(stream), *use(array, "array"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_read_npy(culvert_stream stream, const char* path, culvert_type type, culvert_options options,
                                   culvert_array* array) {
    return guard_reading(__func__, stream, array, [&](Stream& on) {
        return adopt(on, io::read_npy(on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_write_npy(culvert_stream stream, culvert_array array, const char* path,
                                    culvert_options options) {
    return guard_writing(__func__,
                         [&] { io::write_npy(*use(stream), *use(array, "array"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_npz_names(culvert_stream stream, const char* path, const char** names) {
    return give(library::io, __func__, names, [&] {
        use(stream);
        return lend(as_list(io::npz_names(use(path, "path"))));
    });
}

culvert_status culvert_io_read_npz(culvert_stream stream, const char* path, const char* name, culvert_type type,
                                   culvert_options options, culvert_array* array) {
    return guard_reading(__func__, stream, array, [&](Stream& on) {
        return adopt(on, io::read_npz(on, use(path, "path"), use(name, "name"), type, use(options)));
    });
}

culvert_status culvert_io_write_npz(culvert_stream stream, const culvert_array* arrays, size_t count, const char* names,
                                    const char* path, culvert_options options) {
    return guard_writing(__func__, [&] {
        io::write_npz(*use(stream), use(arrays, count, "arrays"), split(use(names, "names"), '\n'), use(path, "path"),
                      use(options));
    });
}

culvert_status culvert_io_read_sparse_npz(culvert_stream stream, const char* path, culvert_type type,
                                          culvert_options options, culvert_sparse* matrix) {
    return guard_reading(__func__, stream, matrix, [&](Stream& on) {
        return on.adopt(io::read_sparse_npz(on, use(path, "path"), type, use(options)));
    });
}

culvert_status culvert_io_write_sparse_npz(culvert_stream stream, culvert_sparse matrix, const char* path,
                                           culvert_options options) {
    return guard_writing(
        __func__, [&] { io::write_sparse_npz(*use(stream), *use(matrix, "matrix"), use(path, "path"), use(options)); });
}

culvert_status culvert_io_read_csv(culvert_stream stream, const char* path, culvert_type type, culvert_options options,
                                   culvert_array* array, const char** names) {
    return guard_reading(__func__, stream, array, [&](Stream& on) {
        require_address(names);
        io::Table table = io::read_csv(on, use(path, "path"), type, use(options));
        const char* list = lend(as_list(table.names));
        const Handle made = adopt(on, std::move(table.values));
        *names = list;
        return made;
    });
}

culvert_status culvert_io_write_csv(culvert_stream stream, culvert_array array, const char* path,
                                    culvert_options options) {
    return guard_writing(__func__,
                         [&] { io::write_csv(*use(stream), *use(array, "array"), use(path, "path"), use(options)); });
}
