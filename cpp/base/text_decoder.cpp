#include "base/text_decoder.hpp"

#include <cstring>
#include <locale>

#include "base/error.hpp"

namespace culvert {

std::string_view TextDecoder::next(std::string_view bytes, bool is_last) {
    if (!std::exchange(begun_, true)) {
        if (bytes.starts_with("\xef\xbb\xbf")) return bytes.substr(3);
        if (bytes.starts_with("\xff\xfe")) utf16_ = std::endian::little;
        if (bytes.starts_with("\xfe\xff")) utf16_ = std::endian::big;
        if (utf16_) bytes.remove_prefix(2);
    }
    return utf16_ ? convert(bytes, *utf16_, is_last) : bytes;
}

std::string_view TextDecoder::convert(std::string_view bytes, std::endian order, bool is_last) {
    undecoded_ += bytes;
    std::u16string units(undecoded_.size() / 2, 0);
    std::memcpy(units.data(), undecoded_.data(), 2 * units.size());
    if (order != std::endian::native) {
        for (char16_t& unit : units) unit = std::rotl<uint16_t>(unit, 8);
    }
    decoded_.resize(most_from(bytes.size()));
    auto* start = reinterpret_cast<char8_t*>(decoded_.data());
    char8_t* end = start;
    const char16_t* read = units.data();
    std::mbstate_t state{};
    using Utf16 = std::codecvt<char16_t, char8_t, std::mbstate_t>;
    const auto result =
        std::use_facet<Utf16>(std::locale::classic())
            .out(state, units.data(), units.data() + units.size(), read, start, start + decoded_.size(), end);
    undecoded_.erase(0, 2 * (read - units.data()));
    if (result == Utf16::error || (is_last && !undecoded_.empty()))
        fail(CULVERT_BAD_FILE, name_, " is marked as UTF-16, but has half of a character; it is damaged or cut off");
    return {decoded_.data(), static_cast<size_t>(end - start)};
}

}  // namespace culvert
