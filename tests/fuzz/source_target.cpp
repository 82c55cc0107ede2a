// A kernel's source: its encoding, its includes, its definitions, and the lines in a driver's log. The fields are the
// source, the headers a.h and b.h, a flag and the log. With no folder, it opens no file.
#include "kernel/source.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace culvert::kernel;

void feed(std::string_view input) {
    const std::string whole(input);
    Recipe recipe = recipe_from_file("main.cl", std::string(take_field(input)));
    expect(recipe.content.find('\0') == std::string::npos, "a source has no zero byte");
    for (const char* name : {"a.h", "b.h"}) recipe.headers[name] = decoded(take_field(input));
    recipe.flags = {std::string(take_field(input))};
    reads_other_files(recipe);
    const std::string inlined = with_headers_inlined(recipe);
    if (recipe.content.find('#') == std::string::npos)
        expect(inlined.ends_with(recipe.content + "\n"), "a source with no directive stays as it is");
    with_users_lines(std::string(input), inlined);
    recipe_from_file("main.ptx", whole);
}

const Target target("source", feed);

}  // namespace
}  // namespace fuzz
