#include "io/npz/npz.hpp"

#include <culvert/io.h>

#include <set>

#include "io/npy.hpp"

namespace culvert::io {
namespace {

constexpr std::string_view npy_ending = ".npy";
constexpr size_t longest_name = 255;

}  // namespace

std::vector<std::string> NpzFile::names() const {
    std::vector<std::string> found;
    for (const std::string& name : zip_->names) {
        // The second is where macOS keeps the attributes of the files that it packs.
        if (!name.ends_with(npy_ending) || name.starts_with("__MACOSX/")) continue;
        if (name.find('\n') != std::string::npos || name == npy_ending)
            fail(CULVERT_BAD_FILE, path_, " has the member ", Quoted{name}, ", whose name is empty or has a line end");
        found.push_back(name.substr(0, name.size() - npy_ending.size()));
    }
    if (found.empty() && !zip_->names.empty())
        fail(CULVERT_BAD_FILE, path_, " is a zip archive, but has no .npy files");
    return found;
}

// Of several with one name, NumPy takes the last.
std::unique_ptr<ByteSource> NpzFile::open(const std::string& name) const {
    const auto found = std::find(zip_->names.rbegin(), zip_->names.rend(), text(name, npy_ending));
    if (found != zip_->names.rend()) return zip_->open(zip_->names.rend() - found - 1);
    std::string list;
    for (const std::string& other : names()) list += text(list.empty() ? "" : ", ", other);
    fail(CULVERT_BAD_FILE, path_, " has no array ", Quoted{name}, "; it has ", Quoted{list});
}

Block read_npz(Stream& stream, const std::string& path, const std::string& name, culvert_type type,
               const Options& options) {
    options.allow({});
    stream.require_live("an upload");
    return read_npy(stream, *NpzFile(path).open(name), type);
}

ZipMember npy_member(Stream& stream, const std::string& name, const Block& array) {
    const auto bytes = std::make_shared<NpyBytes>(stream, array);
    return {text(name, npy_ending), bytes->size(), [bytes] { return bytes->next(); }};
}

bool compression_option(const Options& options) {
    options.allow({CULVERT_OPTION_COMPRESSED});
    return options.flag(CULVERT_OPTION_COMPRESSED, "compressed");
}

void write_npz(Stream& stream, const std::vector<Block>& arrays, const std::vector<std::string>& names,
               const std::string& path, const Options& options) {
    const bool compressed = compression_option(options);
    require(names.size() == arrays.size(), "there are ", names.size(), " names for ", arrays.size(),
            " arrays; no name may be empty or have a line end");
    std::set<std::string_view> seen;
    for (size_t i = 0; i < names.size(); ++i) {
        // Whoever unpacks the archive would take such a name for a path.
        require(
            names[i].find_first_of("/\\:") == std::string::npos && names[i].size() + npy_ending.size() <= longest_name,
            "the name ", Quoted{names[i]}, " must be that of a file: short, and with no slash or colon");
        require(seen.insert(names[i]).second, "the name ", Quoted{names[i]}, " is given twice");
        require_npy_takes(stream, arrays[i]);
    }
    write_zip(path, compressed, arrays.size(), [&](size_t i) { return npy_member(stream, names[i], arrays[i]); });
}

}  // namespace culvert::io
