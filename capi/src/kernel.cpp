#include "arguments.hpp"
#include "kernel/program.hpp"
#include "kernel/source.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<kernel::Program> use(culvert_program handle) { return {bits(handle), "program"}; }
Pinned<kernel::Kernel> use(culvert_kernel handle) { return {bits(handle), "kernel"}; }

Handle adopt(const Stream& stream, kernel::Recipe recipe) {
    return stream.adopt(std::make_shared<kernel::Program>(stream, std::move(recipe)));
}

}  // namespace

culvert_status culvert_program_create(culvert_stream stream, culvert_language language, const char* source,
                                      culvert_program* program) {
    return give(library::kernel, __func__, program,
                [&] { return adopt(*use(stream), kernel::recipe_from_source(language, use(source, "source"))); });
}

culvert_status culvert_program_load(culvert_stream stream, const char* name, const void* host, size_t bytes,
                                    culvert_program* program) {
    return give(library::kernel, __func__, program, [&] {
        return adopt(*use(stream), kernel::recipe_from_bytes(use(name, "name"), use(host, bytes, "host")));
    });
}

culvert_status culvert_program_read(culvert_stream stream, const char* path, culvert_program* program) {
    return give(library::kernel, __func__, program,
                [&] { return adopt(*use(stream), kernel::read_recipe(use(path, "path"))); });
}

culvert_status culvert_program_set_header(culvert_program program, const char* name, const char* text) {
    return guard(library::kernel, __func__, [&] { use(program)->set_header(use(name, "name"), use(text, "text")); });
}

culvert_status culvert_program_build(culvert_program program, culvert_options options) {
    return guard(library::kernel, __func__, [&] { use(program)->build(use(options)); });
}

culvert_status culvert_program_close(culvert_program program) {
    return guard(library::kernel, __func__, [&] { close(*use(program), "program"); });
}

culvert_status culvert_program_device(culvert_program program, culvert_device* device) {
    return give(library::kernel, __func__, device, [&] { return use(program)->device().handle(); });
}

culvert_status culvert_program_integer(culvert_program program, culvert_program_key key, int64_t* value) {
    return give(library::kernel, __func__, value, [&] { return use(program)->integer(key); });
}

culvert_status culvert_program_text(culvert_program program, culvert_program_key key, const char** text) {
    return give(library::kernel, __func__, text, [&] { return lend(use(program)->property(key)); });
}

culvert_status culvert_program_binary(culvert_program program, void* host, size_t bytes) {
    return guard(library::kernel, __func__, [&] {
        const std::string binary = use(program)->binary();
        require(use(host, bytes, "host").size() == binary.size(), "host has ", bytes, " bytes but the binary has ",
                binary.size(), "; the lengths must match");
        binary.copy(static_cast<char*>(host), bytes);
    });
}

culvert_status culvert_program_kernel_name(culvert_program program, int64_t index, const char** text) {
    return give(library::kernel, __func__, text, [&] { return lend(use(program)->kernel_name(index)); });
}

culvert_status culvert_program_kernel(culvert_program program, const char* name, const char* signature,
                                      culvert_kernel* kernel) {
    return give(library::kernel, __func__, kernel,
                [&] { return use(program)->add_kernel(use(name, "name"), signature); });
}

culvert_status culvert_program_set_constant(culvert_stream stream, const char* name, const void* host, size_t bytes,
                                            culvert_program program) {
    return guard(library::kernel, __func__,
                 [&] { use(program)->set_constant(*use(stream), use(name, "name"), use(host, bytes, "host")); });
}

culvert_status culvert_kernel_close(culvert_kernel kernel) {
    return guard(library::kernel, __func__, [&] { close(*use(kernel), "kernel"); });
}

culvert_status culvert_kernel_integer(culvert_kernel kernel, culvert_kernel_key key, int64_t* value) {
    return give(library::kernel, __func__, value, [&] { return use(kernel)->integer(key); });
}

culvert_status culvert_kernel_text(culvert_kernel kernel, culvert_kernel_key key, const char** text) {
    return give(library::kernel, __func__, text, [&] { return lend(use(kernel)->property(key)); });
}

culvert_status culvert_kernel_parameter_integer(culvert_kernel kernel, int64_t index, culvert_parameter_key key,
                                                int64_t* value) {
    return give(library::kernel, __func__, value, [&] { return use(kernel)->parameter_integer(index, key); });
}

culvert_status culvert_kernel_cover(culvert_kernel kernel, const int64_t* items, size_t items_rank,
                                    const int64_t* block, size_t block_rank, int64_t* extents, size_t room) {
    return guard(library::kernel, __func__, [&] {
        const auto [blocks, threads, shared] =
            use(kernel)->cover(use(items, items_rank, "items"), use(block, block_rank, "block"));
        write_shape({blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2]}, extents, room);
    });
}

culvert_status culvert_kernel_launch(culvert_stream stream, culvert_kernel kernel, int64_t grid_x, int64_t grid_y,
                                     int64_t grid_z, int64_t block_x, int64_t block_y, int64_t block_z,
                                     int64_t shared_bytes, const culvert_scalar* arguments, size_t count,
                                     const void* host, size_t bytes, culvert_options options) {
    return guard(library::kernel, __func__, [&] {
        expect_none(options);
        use(kernel)->launch(*use(stream), {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
                            *PinnedArguments(arguments, count), use(host, bytes, "host"));
    });
}
