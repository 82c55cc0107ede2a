#include "io/fields.hpp"

namespace culvert::io {

std::string usual_spelling(std::string_view word) {
    std::string usual(word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0));
    if (const size_t letter = usual.find_first_of("dD"); letter != std::string::npos) usual[letter] = 'e';
    const size_t sign = usual.find_first_of("+-", 1);
    const bool bare_exponent = sign != std::string::npos && sign + 4 == usual.size() && usual.find('.') < sign &&
                               usual.find_first_of("eE") == std::string::npos;
    if (bare_exponent) usual.insert(sign, 1, 'e');
    return usual;
}

template <class R>
R parse_unusual_number(std::string_view word) {
    const std::string usual = usual_spelling(word);
    R value = 0;
    const auto parsed = fast_float::from_chars(usual.data(), usual.data() + usual.size(), value);
    if (parsed.ec == std::errc::invalid_argument || parsed.ptr != usual.data() + usual.size()) {
        if (word.find(',') == std::string_view::npos) refuse_line(Quoted{word}, " is not a number");
        refuse_line(Quoted{word},
                    " has a comma; write a decimal point, not a decimal comma, and no thousands separator");
    }
    if (is_finite(value)) return value;
    if (usual.find_first_of("nN") == std::string::npos) refuse_line(Quoted{word}, " is too large for ", type_of<R>());
    refuse_line("the value is ", Quoted{word}, "; a matrix cannot hold NaN or infinity");
}

template float parse_unusual_number(std::string_view);
template double parse_unusual_number(std::string_view);

void Fields::refuse_whole_number(const char* what, std::string_view word) {
    if (word.find_first_not_of("+0123456789") == std::string_view::npos && word.size() > 18) {
        refuse_line("the ", what, ", ", Quoted{word}, ", is too large");
    }
    if (word.find_first_of(",;") != std::string_view::npos) {
        refuse_line("the ", what, " is ", Quoted{word}, "; separate fields with blanks, and use no comma or semicolon");
    }
    refuse_line("the ", what, " is ", Quoted{word}, "; it must be a whole number, and not negative");
}

}  // namespace culvert::io
