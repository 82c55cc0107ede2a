#pragma once

#include "lambda/build.hpp"
#include "operations/operand.hpp"

namespace culvert::lambda {

/// Runs a piece on the CPU, as a culvert_piece does. It may be empty.
using Piece = std::function<bool(int64_t piece, int64_t first, int64_t end)>;

/// The lambda that a front end holds.
class Lambda final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_LAMBDA;

    explicit Lambda(std::string_view source);

    [[nodiscard]] std::string describe() const override { return "lambda"; }
    [[nodiscard]] std::string captures() const;
    [[nodiscard]] std::string source(const Device& device);

    /// The places among a launch's words that hold arrays, once their number has been checked.
    [[nodiscard]] std::span<const int> array_words(size_t count) const;

    /// A reduction has room for its results, and any other launch has none.
    void launch(Stream& stream, const Words& words, const Piece& piece, std::optional<std::span<int64_t>> results);

    /// An expression of a map, if it can be one. operand(word) gives what a word names.
    std::optional<operations::Operand> fuse(Stream& stream, std::span<const int64_t> words,
                                            const std::function<operations::Operand(int64_t)>& operand) const;

private:
    const Build& build_for(Stream& stream, const Arguments& arguments);
    void run_on_host(Operation& op, int64_t items, const Piece& piece) const;

    Program program_;
    Signature signature_;
    Proofs proofs_;
    std::optional<Fusion> fusion_;
    std::vector<int> array_words_;
    int64_t shortest_piece_;

    std::mutex mutex_;
    std::map<const Device*, Build> builds_;
};

/// A stretch of the memory of an array on the CPU.
std::span<std::byte> memory_of(const View& array, int64_t offset, int64_t length);

}  // namespace culvert::lambda
