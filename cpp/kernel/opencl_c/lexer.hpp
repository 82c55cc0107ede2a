// C's preprocessing tokens, each with its place in the user's files.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/error.hpp"

namespace culvert::kernel::opencl_c {

/// How far brackets, statements and macros may nest. It bounds the stack that translating takes.
inline constexpr int deepest_nesting = 200;

struct Token {
    std::string_view text;  // Empty only past the end. A pragma is one token, which starts with "#pragma".
    const std::string* file = nullptr;
    int64_t line = 0;
    bool spaced = false;  // From the token before it.
    bool starts_line = false;
    bool inert = false;  // It names a macro, but was found within that macro's own expansion.
};

using Tokens = std::vector<Token>;

/// Owns what tokens point to.
using Texts = std::deque<std::string>;

/// The file's name must outlive the tokens.
Tokens lex(std::string_view source, const std::string& file, Texts& texts);

/// Fails the build, with a log in NVRTC's form.
template <class... Parts>
[[noreturn]] void reject(const Token& at, const Parts&... parts) {
    fail(CULVERT_BUILD_FAILED, at.file != nullptr ? *at.file : "", "(", at.line, "): error: ", parts...);
}

/// Counts one level of nesting for a scope.
class Deeper {
public:
    Deeper(int& depth, const Token& at) : depth_(depth) {
        if (depth_ >= deepest_nesting) reject(at, "the source is nested past the limit of ", deepest_nesting);
        ++depth_;
    }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --depth_; }

private:
    int& depth_;
};

/// How tightly a binary operator binds, from 1 for || to 10 for *. It is 0 for any other token.
int precedence(std::string_view mark);

}  // namespace culvert::kernel::opencl_c
