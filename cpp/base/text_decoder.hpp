#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace culvert {

/// Turns a text's bytes into UTF-8, piece by piece. They are UTF-8 already, unless a byte-order mark says UTF-16. The
/// mark is dropped.
class TextDecoder {
public:
    /// The name is for errors.
    explicit TextDecoder(std::string name) : name_(std::move(name)) {}

    /// The result lasts as long as the bytes do, and until the next call. The first piece has all of the mark.
    std::string_view next(std::string_view bytes, bool is_last);

    /// The most that a piece can become.
    static constexpr size_t most_from(size_t bytes) { return bytes + bytes / 2 + 4; }

private:
    std::string_view convert(std::string_view bytes, std::endian order, bool is_last);

    std::string name_;
    bool begun_ = false;
    std::optional<std::endian> utf16_;
    std::string undecoded_;  // The start of a character that the next piece ends.
    std::string decoded_;
};

}  // namespace culvert
