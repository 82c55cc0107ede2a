#include "operations/algebra/einsum.hpp"

#include <map>

#include "operations/arrays/products.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/packing.hpp"

namespace culvert::operations {
namespace {

constexpr size_t most_factors = 64;

// The axes that an ellipsis stands for get these labels, from the right.
constexpr std::string_view unnamed = "01234567";

bool has(std::string_view labels, char label) { return labels.find(label) != std::string_view::npos; }

template <class F>
std::string those_of(std::string_view labels, F keeps) {
    std::string kept;
    for (const char label : labels) {
        if (keeps(label) && !has(kept, label)) kept += label;
    }
    return kept;
}

// `rank` counts the axes that it must name, or is -1 for a result, whose ellipsis has so many.
std::string spelled_out(std::string_view part, int rank, size_t ellipsis) {
    std::string labels(part);
    const size_t dots = labels.find("...");
    if (dots != std::string::npos) labels.erase(dots, 3);
    require(std::ranges::all_of(labels, is_alphabetic), "the subscripts ", Quoted{part},
            " must be letters, with at most one '...'");
    if (rank >= 0) {
        require(dots != std::string::npos ? std::ssize(labels) <= rank : std::ssize(labels) == rank, "the subscripts ",
                Quoted{part}, " are for an array with ", rank, " axes");
        ellipsis = rank - labels.size();
    }
    require(dots != std::string::npos || ellipsis == 0, "the result's subscripts ", Quoted{part},
            " lack the '...' of the arrays");
    return dots != std::string::npos ? labels.insert(dots, unnamed.substr(unnamed.size() - ellipsis)) : labels;
}

// An array with one axis for each of its labels.
struct Factor {
    Block array;
    std::string labels;

    // With an extent of 1 for a label that it lacks.
    [[nodiscard]] Block arranged(std::string_view order) const {
        View view = array;
        view.shape = view.strides = {};
        for (const char label : order) {
            const size_t axis = labels.find(label);
            view.shape.insert(view.rank(), axis != std::string::npos ? array.shape[static_cast<int>(axis)] : 1);
            view.strides.insert(view.strides.rank(),
                                axis != std::string::npos ? array.strides[static_cast<int>(axis)] : 1);
        }
        return array.as(view);
    }
};

class Contraction {
public:
    Contraction(std::string_view subscripts, const std::vector<Block>& arrays) {
        std::string rest;
        std::ranges::remove_copy(subscripts, std::back_inserter(rest), ' ');
        const size_t arrow = std::min(rest.find("->"), rest.size());
        require(std::count(rest.begin(), rest.end(), ',') + 1 == std::ssize(arrays), "the subscripts ",
                Quoted{subscripts}, " are not for ", arrays.size(), " arrays");
        std::string all;
        for (size_t start = 0; const Block& array : arrays) {
            const size_t end = std::min(rest.find(',', std::min(start, arrow)), arrow);
            const std::string labels =
                spelled_out(rest.substr(std::min(start, end), end - std::min(start, end)), array.rank(), 0);
            add(array, labels);
            all += labels;
            start = end + 1;
        }
        const std::string ellipsis = those_of(unnamed, [&](char label) { return has(all, label); });
        if (arrow == rest.size()) {
            std::ranges::sort(all);
            result_ =
                ellipsis + those_of(all, [&](char c) { return !has(unnamed, c) && std::ranges::count(all, c) == 1; });
        } else {
            result_ = spelled_out(rest.substr(arrow + 2), -1, ellipsis.size());
            require(those_of(result_, [&](char label) { return has(all, label); }) == result_,
                    "the result's subscripts ", Quoted{rest.substr(arrow + 2)},
                    " must each come once, and be among those of the arrays");
        }
    }

    [[nodiscard]] Shape shape() const { return shape_of(result_); }

    void run(Operation& op, Type type, const Block& y) {
        if (std::ranges::any_of(extents_, [](const auto& entry) { return entry.second == 0; })) return clear(op, y);
        for (size_t i = 0; i < factors_.size() && factors_.size() > 1; ++i) {
            const std::string kept = needed(factors_[i].labels, i, i);
            if (kept == factors_[i].labels) continue;
            const Block sums = op.allocate(type, shape_of(kept));
            add_up(op, {factors_[i]}, {sums, kept});
            factors_[i] = {sums, kept};
        }
        while (factors_.size() > 2) {
            const auto [i, j] = cheapest_pair();
            factors_[i] =
                product(op, type, factors_[i], factors_[j], needed(factors_[i].labels + factors_[j].labels, i, j));
            factors_.erase(factors_.begin() + static_cast<ptrdiff_t>(j));
        }
        if (factors_.size() == 2 && is_matrix_product(factors_[0], factors_[1], result_))
            factors_ = {product(op, type, factors_[0], factors_[1], result_)};
        add_up(op, factors_, {y, result_});
    }

private:
    // A label that comes twice picks a diagonal, and an extent of 1 repeats.
    void add(const Block& array, std::string_view labels) {
        Factor factor{array, ""};
        factor.array.shape = factor.array.strides = {};
        for (int axis = 0; axis < array.rank(); ++axis) {
            const char label = labels[axis];
            const int64_t extent = array.shape[axis];
            int64_t& known = extents_.try_emplace(label, 1).first->second;
            const int64_t own = array.shape[static_cast<int>(labels.find(label))];
            require(extent == own && (extent == 1 || known == 1 || extent == known), "an array of shape ", array.shape,
                    " has the extent ", extent, " for the subscript ",
                    has(unnamed, label) ? "..." : std::string(1, label), ", which elsewhere has ",
                    extent == own ? known : own);
            if (extent == 1) continue;
            known = extent;
            if (!has(factor.labels, label)) {
                factor.labels += label;
                factor.array.strides.insert(factor.array.rank(), 0);
                factor.array.shape.insert(factor.array.rank(), extent);
            }
            factor.array.strides[static_cast<int>(factor.labels.find(label))] += array.strides[axis];
        }
        factors_.push_back(factor);
    }

    [[nodiscard]] Shape shape_of(std::string_view labels) const {
        Shape shape;
        for (const char label : labels) shape.insert(shape.rank(), extents_.at(label));
        return View::packed(Type::uint8, shape).shape;
    }

    // Those that the result has, or a factor other than these two.
    [[nodiscard]] std::string needed(std::string_view labels, size_t i, size_t j) const {
        std::string others = result_;
        for (size_t k = 0; k < factors_.size(); ++k) others += k != i && k != j ? factors_[k].labels : "";
        return those_of(labels, [&](char label) { return has(others, label); });
    }

    // The one that frees the most memory, or adds the least.
    [[nodiscard]] std::pair<size_t, size_t> cheapest_pair() const {
        const auto size = [&](std::string_view labels) {
            double count = 1;
            for (const char label : labels) count *= static_cast<double>(extents_.at(label));
            return count;
        };
        std::tuple<double, size_t, size_t> best{INFINITY, 0, 1};
        for (size_t j = 1; j < factors_.size(); ++j) {
            for (size_t i = 0; i < j; ++i) {
                const std::string& a = factors_[i].labels;
                const std::string& b = factors_[j].labels;
                best = std::min(best, {size(needed(a + b, i, j)) - size(a) - size(b), i, j});
            }
        }
        return {std::get<1>(best), std::get<2>(best)};
    }

    // Whether it sums over some label, and each element serves several results.
    static bool is_matrix_product(const Factor& a, const Factor& b, std::string_view kept) {
        const auto is_shared = [&](char label) { return has(a.labels, label) && has(b.labels, label); };
        const std::string all = a.labels + b.labels;
        return !std::ranges::all_of(all, is_shared) && !std::ranges::all_of(all, [&](char c) { return has(kept, c); });
    }

    // Sums the products of one or two factors over the labels that the target lacks.
    static void add_up(Operation& op, const std::vector<Factor>& factors, const Factor& target) {
        const std::string all = those_of(factors.front().labels + factors.back().labels, [](char) { return true; });
        Expression terms = factors[0].arranged(all);
        if (factors.size() > 1) terms = terms * factors[1].arranged(all);
        reduce(op, Reducer::sum, terms, target.arranged(all));
    }

    Factor product(Operation& op, Type type, const Factor& a, const Factor& b, std::string_view kept) const {
        const auto of_a = [&](bool in_b, bool is_kept) {
            return those_of(a.labels, [&](char c) { return has(b.labels, c) == in_b && has(kept, c) == is_kept; });
        };
        const std::string stack = of_a(true, true);
        const std::string rows = of_a(false, true);
        const std::string inner = of_a(true, false);
        const std::string columns = those_of(b.labels, [&](char label) { return !has(a.labels, label); });
        const std::string labels = stack + rows + columns;
        Factor made{op.allocate(type, shape_of(labels)), labels};
        if (!is_matrix_product(a, b, kept)) {
            add_up(op, {a, b}, made);
            return made;
        }
        const int64_t count = shape_of(stack).product();
        const auto matrices = [&](const Factor& factor, const std::string& down, const std::string& across) {
            const Block turned = factor.arranged(stack + across + down);
            const Shape shape{count, shape_of(down).product(), shape_of(across).product()};
            if (turned.is_packed()) return turned.as(turned.reshape({count, shape[2], shape[1]}).matrix_transpose());
            const Block plain = packed(op, factor.arranged(stack + down + across));
            return plain.as(plain.reshape(shape));
        };
        multiply(op, matrices(a, rows, inner), matrices(b, inner, columns), {count}, made.array);
        return made;
    }

    std::map<char, int64_t> extents_;
    std::vector<Factor> factors_;
    std::string result_;
};

}  // namespace

Block einsum(Stream& stream, std::string_view subscripts, const std::vector<Block>& arrays, const Options& options) {
    Operation op(stream);
    options.allow({});
    if (arrays.size() > most_factors)
        fail(CULVERT_UNSUPPORTED, arrays.size(), " arrays are past the limit of ", most_factors);
    Contraction contraction(subscripts, arrays);
    Type type = arrays[0].type;
    for (const Block& array : arrays) type = common_type(type, op.read(array, "an array").type);
    Block y = op.allocate(type, contraction.shape());
    contraction.run(op, total_type(type), y);
    return y;
}

}  // namespace culvert::operations
