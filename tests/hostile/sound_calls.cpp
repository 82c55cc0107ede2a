#include "sound_calls.hpp"

#include <fstream>
#include <set>

#include "hints.hpp"
#include "lambda_programs.hpp"

namespace {

constexpr int most_tries = 800;
constexpr size_t longest_list = 16;
constexpr const char* kernel_source = "kernel void scale(global double* x) {}";

// Kept between scenes, because a build is slow.
culvert_program built_program(const Scene& scene) {
    static std::map<culvert_device, culvert_program> programs;
    culvert_program& program = programs[scene.device];
    if (culvert_is_open(program) == 0 ||
        get(culvert_program_integer, program, CULVERT_PROGRAM_BUILD_STATUS) != CULVERT_BUILD_STATUS_SUCCEEDED) {
        culvert_stream stream = get(culvert_context_stream, get(culvert_context_open, scene.device));
        program = get(culvert_program_create, stream, CULVERT_LANGUAGE_OPENCL, kernel_source);
        ok(culvert_program_build(program, nullptr));
    }
    return program;
}

// With every extent 1, nearly any arrays of the right ranks suit each other.
Choices arrays() {
    Choices all;
    for (const size_t rank : {1, 2, 3, 0}) all.push_back(array_of(CULVERT_FLOAT64, Extents(rank, 1)));
    for (const size_t rank : {3, 1}) all.push_back(array_of(CULVERT_FLOAT32, Extents(rank, 1)));
    for (const size_t rank : {1, 0}) all.push_back(array_of(CULVERT_INT64, Extents(rank, 1)));
    for (const int64_t count : {1, 2}) all.push_back(array_of(CULVERT_INT32, {count}));
    all.push_back(array_of(CULVERT_FLOAT64, {3}));
    all.push_back(array_of(CULVERT_FLOAT64, {1}, CULVERT_MEMORY_MANAGED));
    return all;
}

Choices streams() {
    return {made("the stream", [](Scene& scene) { return scene.stream; }),
            made("a new stream", [](Scene& scene) { return get(culvert_stream_create, scene.context, nullptr); }),
            made("a recording stream", [](Scene& scene) {
                culvert_stream stream = get(culvert_stream_create, scene.context, nullptr);
                ok(culvert_graph_begin(stream, nullptr));
                return stream;
            })};
}

// A path is in the working folder, and is written anew since a call may overwrite it.
Choices texts(const Parameter& parameter) {
    if (parameter.name == "program") return {constant("a lambda", lambda_programs::fill)};
    if (parameter.name != "path") {
        return {constant("x", "x"),     constant("scale", "scale"), constant("null", nullptr),
                constant("cpu", "cpu"), constant("a.cl", "a.cl"),   constant("a kernel", kernel_source)};
    }
    const auto file = [](const char* path, const char* content) {
        return made(path, [=](Scene&) { return std::ofstream(path) << content, path; });
    };
    return {file("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n"), file("a.cl", kernel_source),
            file("a.csv", "x\n1\n"),
            made("a.npz",
                 [](Scene& scene) {
                     auto* array = arrays().front().make(scene).as<culvert_array>();
                     culvert_io_write_npz(scene.stream, &array, 1, "x", "a.npz", nullptr);
                     return "a.npz";
                 }),
            made("a.npy", [](Scene& scene) {
                auto* array = arrays().front().make(scene).as<culvert_array>();
                // It fails if an earlier argument has set the stream recording or closed it.
                culvert_io_write_npy(scene.stream, array, "a.npy", nullptr);
                return "a.npy";
            })};
}

Choices integers(const std::vector<int64_t>& values) {
    Choices all;
    for (const int64_t value : values) all.push_back(constant(std::to_string(value), value));
    return all;
}

Choices elements(culvert_device device, const Parameter& parameter) {
    const Choice memory = made("memory", [](Scene& scene) { return scene.memory(); });
    if (parameter.role == Role::handle && parameter.name == "offsets") {
        return {made("one entry's offsets", [](Scene& scene) {
            const std::array<int32_t, 2> offsets{0, 1};
            auto* array = array_of(CULVERT_INT32, {2}).make(scene).as<culvert_array>();
            ok(culvert_array_upload(scene.stream, CULVERT_INT32, offsets.data(), sizeof offsets, array));
            return array;
        })};
    }
    switch (parameter.role) {
        case Role::handle: return objects_of(device, parameter.type);
        case Role::any_handle:
            if (parameter.name == "mass" || parameter.name == "preconditioner") return {constant("null", nullptr)};
            return parameter.name == "a" ? Choices{array_of(CULVERT_FLOAT64, {1, 1})} : arrays();
        case Role::enumeration: return integers(parameter.values);
        case Role::integer: return parameter.name.ends_with("address") ? Choices{memory} : integers({1, 0, 8});
        case Role::length: return integers({1, 8, 0, 3, 2, longest_list});
        case Role::real: return {constant("1", 1.0)};
        case Role::scalar:
            return {constant("1", culvert_integer(1)), made("an array", [](Scene& scene) {
                        return culvert_on_device(arrays().front().make(scene).as<culvert_array>());
                    })};
        case Role::text: return texts(parameter);
        case Role::memory: return {memory, constant("null", nullptr)};
        case Role::callback:
            if (parameter.type != "culvert_release") return {constant("a callback", parameter.callback)};
            return {made("a release", [](Scene&) { return Scene::counted_release(); })};
        case Role::other: break;
    }
    return {constant("zeros", Value())};
}

Choices plausible(culvert_device device, const Parameter& parameter) {
    if (parameter.passing == Passing::output) return {made("an output", [](Scene& scene) { return scene.memory(); })};
    Choices all = elements(device, parameter);
    for (Choice& choice : all) choice = passed_as(parameter, choice);
    if (all.empty() || parameter.type == "culvert_options") all.insert(all.begin(), constant("null", nullptr));
    if (parameter.type == "culvert_array") all.push_back(constant("null", nullptr));
    return all;
}

struct Search {
    std::vector<Choices> choices;
    Choices hinted;
    SoundCall call;
};

// First every array is of one kind. Then one argument changes at a time, in a call that was refused in a new way, since
// that one may have come further. The hints are the last resort.
void search(culvert_device device, const Function& function, Search& state) {
    for (const Parameter& parameter : function.parameters) state.choices.push_back(plausible(device, parameter));
    std::set<std::string> messages;
    std::set<std::vector<const Choice*>> tried;
    std::vector<std::vector<const Choice*>> leads;
    const auto succeeds = [&](const std::vector<const Choice*>& arguments) {
        if (!tried.insert(arguments).second) return false;
        const Scene::Result result = Scene(device).call(function, arguments);
        if (messages.insert(result.message).second) leads.push_back(arguments);
        if (result.status == CULVERT_OK) state.call = {true, arguments};
        return state.call.found;
    };
    for (size_t kind = 0; kind < arrays().size(); ++kind) {
        std::vector<const Choice*> arguments;
        for (size_t i = 0; i < state.choices.size(); ++i) {
            const bool is_array = function.parameters[i].type == "culvert_array";
            arguments.push_back(&state.choices[i][is_array ? kind % state.choices[i].size() : 0]);
        }
        if (succeeds(arguments)) return;
    }
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
    for (int turn = 0; turn < 10 * most_tries && tried.size() < most_tries && !state.choices.empty(); ++turn) {
        auto arguments = leads[std::max(random() % leads.size(), random() % leads.size())];
        for (int changes = 1 + turn % 2; changes > 0; --changes) {
            const size_t i = random() % arguments.size();
            arguments[i] = &state.choices[i][random() % state.choices[i].size()];
        }
        if (succeeds(arguments)) return;
    }
    for (size_t i = 0; i < state.choices.size(); ++i)
        state.hinted.push_back(hint_for(function, function.parameters[i]).value_or(state.choices[i].front()));
    std::vector<const Choice*> hinted;
    for (const Choice& choice : state.hinted) hinted.push_back(&choice);
    if (!succeeds(hinted)) state.call.arguments = leads.front();
}

}  // namespace

Choice array_of(culvert_type type, const Extents& shape, int memory) {
    return made(culvert_type_name(type) + testing::PrintToString(shape), [=](Scene& scene) {
        const Options options{{CULVERT_OPTION_MEMORY, memory}};
        culvert_array array = get(culvert_array_create, scene.stream, type, shape.data(), shape.size(),
                                  static_cast<culvert_options>(options));
        const bool empty = std::ranges::count(shape, 0) > 0;
        // An integer may be an index.
        const auto bytes = encode(type, Numbers(empty           ? 0
                                                : shape.empty() ? 1
                                                                : shape[0],
                                                type >= CULVERT_FLOAT32 ? 1 : 0));
        ok(culvert_array_upload(scene.stream, type, bytes.data(), bytes.size(), array));
        return array;
    });
}

Choice lambda_of(const char* label, const char* program) {
    return made(label, [=](Scene& scene) { return scene.own(get(culvert_lambda_create, program)); });
}

Choice passed_as(const Parameter& parameter, const Choice& element) {
    if (parameter.passing == Passing::value) return element;
    return made("a list of " + element.label, [element, size = parameter.size](Scene& scene) {
        std::byte* list = scene.memory();
        const Value value = element.make(scene);
        for (size_t i = 0; i < longest_list; ++i) std::memcpy(list + i * size, &value, size);
        return list;
    });
}

Choices objects_of(culvert_device device, std::string_view type) {
    if (type == "culvert_array") return arrays();
    if (type == "culvert_stream") return streams();
    if (type == "culvert_device") return {made("the device", [](Scene& scene) { return scene.device; })};
    if (type == "culvert_program") return {made("a program", built_program)};
    if (type == "culvert_lambda")
        return {lambda_of("an idle lambda", lambda_programs::idle), lambda_of("a sum", lambda_programs::sum)};
    for (const Function& function : catalogue()) {
        const auto output = std::ranges::find(function.parameters, type, &Parameter::type);
        if (output == function.parameters.end() || output->passing != Passing::output) continue;
        const SoundCall& maker = sound_call(device, function);
        if (!maker.found) continue;
        return {{"the result of " + std::string(function.name),
                 [&function, &maker, index = output - function.parameters.begin()](Scene& scene) {
                     const Scene::Result result = scene.call(function, maker.arguments);
                     if (result.status != CULVERT_OK) throw std::runtime_error(result.message);
                     return result.outputs[index];
                 }}};
    }
    return {};
}

const SoundCall& sound_call(culvert_device device, const Function& function) {
    static std::map<std::pair<culvert_device, const Function*>, Search> searches;
    const auto [entry, is_new] = searches.try_emplace({device, &function});
    if (is_new) search(device, function, entry->second);
    return entry->second.call;
}
