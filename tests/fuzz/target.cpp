#include "target.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>

#include "base/error.hpp"

namespace fuzz {
namespace {

using Feed = void (*)(std::string_view);

std::map<std::string_view, Feed>& targets() {
    static std::map<std::string_view, Feed> all;
    return all;
}

Feed chosen = nullptr;

}  // namespace

Target::Target(const char* name, Feed feed) noexcept { targets().emplace(name, feed); }

void expect(bool holds, const char* claim) {
    if (holds) return;
    std::fprintf(stderr, "This does not hold: %s. The last error: %s\n", claim, culvert_error_message());
    std::abort();
}

void ok(culvert_status status) {
    if (status != CULVERT_OK) throw culvert::Error(status, culvert_error_message());
}

std::string_view take_field(std::string_view& input) {
    const std::string_view field = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(field.size() + 1, input.size()));
    return field;
}

Context::Context() {
    culvert_device cpu = nullptr;
    expect(culvert_device_find("cpu", &cpu) == CULVERT_OK && culvert_context_open(cpu, &context_) == CULVERT_OK &&
               culvert_context_set_memory_budget(context_, 1 << 15) == CULVERT_OK &&
               culvert_context_stream(context_, &stream) == CULVERT_OK,
           "a context opens");
}

std::string Context::bytes_of(culvert_array array) const {
    int64_t count = 0;
    expect(culvert_array_integer(array, CULVERT_ARRAY_BYTES, &count) == CULVERT_OK, "a result is an array");
    std::string bytes(count, '\0');
    expect(culvert_array_download(stream, array, CULVERT_ANY_TYPE, bytes.data(), bytes.size()) == CULVERT_OK,
           "a result can be read");
    return bytes;
}

File::File(std::string_view content)
    : descriptor_(memfd_create("input", 0)), path_("/dev/fd/" + std::to_string(descriptor_)) {
    expect(write(descriptor_, content.data(), content.size()) == std::ssize(content), "the input is written");
}

File::~File() { close(descriptor_); }

}  // namespace fuzz

// libFuzzer leaves alone the arguments that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    constexpr std::string_view flag = "--parser=";
    for (const std::string_view argument : std::span(*arguments, *count)) {
        if (argument.starts_with(flag) && fuzz::targets().contains(argument.substr(flag.size())))
            fuzz::chosen = fuzz::targets().at(argument.substr(flag.size()));
    }
    fuzz::expect(fuzz::chosen != nullptr, "--parser= names a target");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    try {
        fuzz::chosen({data, size});
    } catch (const culvert::Error& error) {
        fuzz::expect(error.status != CULVERT_INTERNAL_ERROR && !error.message.empty(), "a refusal says what is wrong");
    }
    return 0;
}
