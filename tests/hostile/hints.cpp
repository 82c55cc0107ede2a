#include "hints.hpp"

#include <array>

#include "lambda_programs.hpp"
#include "sound_calls.hpp"

namespace {

// Later arguments are then made in the scope.
culvert_context enter_scope(Scene& scene) {
    culvert_context scope = get(culvert_context_open_scope, scene.stream);
    scene.stream = get(culvert_context_stream, scope);
    return scope;
}

culvert_sparse unit_matrix(const Scene& scene) {
    const int32_t index = 0;
    const double value = 1;
    return get(culvert_sparse_from_coo, scene.stream, 1, 1, CULVERT_INT32, &index, sizeof index, &index, sizeof index,
               CULVERT_FLOAT64, &value, sizeof value, nullptr);
}

culvert_factorization unit_factors(Scene& scene) {
    culvert_factorization factors = nullptr;
    culvert_sparse a = unit_matrix(scene);
    if (culvert_solver_factor_sparse(scene.stream, a, CULVERT_METHOD_LU, nullptr, &factors) == CULVERT_OK)
        return factors;
    // The fake driver runs no kernel, so there a sparse matrix seems to have only zeros.
    auto* dense = array_of(CULVERT_FLOAT64, {1, 1}).make(scene).as<culvert_array>();
    return get(culvert_solver_factor_dense, scene.stream, dense, CULVERT_METHOD_LU, nullptr);
}

void* dlpack_tensor(Scene& scene) {
    auto* array = array_of(CULVERT_FLOAT64, {1}).make(scene).as<culvert_array>();
    return Scene::never_free(get(culvert_array_to_dlpack, scene.stream, array));
}

culvert_array view_of_a_vector(Scene& scene) {
    return get(culvert_array_index, array_of(CULVERT_FLOAT64, {1}).make(scene).as<culvert_array>(), 0, 0);
}

Choice binary_size() {
    Choice size = made("the binary's size", [](Scene& scene) {
        auto* program = objects_of(scene.device, "culvert_program").front().make(scene).as<culvert_program>();
        return get(culvert_program_integer, program, CULVERT_PROGRAM_BINARY_BYTES);
    });
    size.vast = true;
    return size;
}

// Training needs two values for a channel.
Choice array_named(std::string_view name) {
    if (name == "indices") return array_of(CULVERT_INT64, {2, 1, 1});
    if (name == "mask") return array_of(CULVERT_BOOL, {2, 1, 1});
    const bool is_batch = name == "x" || name == "y" || name == "dx" || name == "dy" || name == "values";
    return array_of(CULVERT_FLOAT32, is_batch ? Extents{2, 1, 1} : Extents{1});
}

}  // namespace

std::optional<Choice> hint_for(const Function& function, const Parameter& parameter) {
    const std::string_view name = parameter.name;
    if (name == "words") {
        return made("a map's words", [](Scene& scene) {
            std::byte* words = scene.memory();
            const Value operand = array_of(CULVERT_INT32, {1}).make(scene);
            std::memcpy(words + sizeof(int64_t), &operand, sizeof(int64_t));
            return words;
        });
    }
    if (parameter.passing != Passing::value) return std::nullopt;
    if (name == "lambda") return lambda_of("a map", lambda_programs::negate);
    if (name == "count" && function.name.starts_with("culvert_lambda")) return constant("3", int64_t{3});
    if (name == "view") return made("a view", view_of_a_vector);
    if (name == "path") {
        return made("a sparse .npz", [](Scene& scene) {
            culvert_io_write_sparse_npz(scene.stream, unit_matrix(scene), "sparse.npz", nullptr);
            return "sparse.npz";
        });
    }
    if (name == "high") return constant("2", 2.0);
    if (parameter.type == "culvert_array") return array_named(name);
    if (parameter.type == "culvert_sparse") return made("a unit matrix", unit_matrix);
    if (parameter.type == "culvert_factorization") return made("a unit matrix's factors", unit_factors);
    if (name == "scope") return made("a scope", enter_scope);
    if (name == "tensor") return made("a DLPack tensor", dlpack_tensor);
    if (name == "library") return constant("cuBLAS", "cuBLAS");
    if (name == "name") return constant("a routine", "cublasCreate_v2");
    if (name == "index_type") return constant("int64", int64_t{CULVERT_INT64});
    if (name == "value_type") return constant("float64", int64_t{CULVERT_FLOAT64});
    if (name == "offsets") {
        static const std::array<int64_t, 2> one_entry{0, 1};
        return constant("one entry's offsets", one_entry.data());
    }
    if (name == "offsets_bytes") return constant("16", int64_t{16});
    if (name.ends_with("_bytes")) return constant("8", int64_t{8});
    if (name == "bytes") return binary_size();
    return std::nullopt;
}
