#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "primitives/host_sums.hpp"
#include "primitives/primitives.hpp"
#include "primitives/scatter_jobs.hpp"

namespace culvert::primitives {
namespace {

class Scattering {
public:
    Scattering(Operation& op, int64_t terms, const Pointing& to, int64_t elements) : op_(op), terms_(terms), to_(to) {
        table_.slots = elements;
        if (elements <= 8 * terms) return;
        const int bits = std::bit_width<uint64_t>(terms) + 1;
        table_.slots = int64_t{1} << bits;
        table_.hash_shift = 64 - bits;
        table_.owners = zeros(1);
    }

    void replace(const View& x, const View& y) {
        tally<int64_t>(Tallied::last_items, 1, x);
        dispatch_bits(y.type, [&]<class T>() {
            run_job(op_, table_.slots, SettleLast<T>{table_, x.data<T>(), step_of(x), y.data<T>()});
        });
    }

    void combine(Combine how, const View& x, const View& y) {
        const Type type = x.type == Type::int32 ? x.type : total_type(x.type);
        const Block widened = type != x.type ? converted(op_, x, type) : Block();
        const View& terms = type != x.type ? widened : x;
        dispatch_among<int32_t, int64_t, uint64_t, float, double>(type, [&]<class T>() {
            if (how != Combine::add)
                return tally<T>(how == Combine::minimum ? Tallied::least : Tallied::greatest, 1, terms);
            if (op_.device().is_host() && table_.owners == nullptr) return add_on_host<T>(terms);
            if (is_integer(type)) return tally<T>(Tallied::whole_sums, 1, terms);
            tally<T>(Tallied::exponents, 1, terms);
            table_.exponents = table_.words;
            // No word can overflow. What the last one drops from all the terms is under an eighth of the largest's
            // last bit.
            const int count_bits = std::bit_width<uint64_t>(to_.count);
            const int precision = type == Type::float64 ? 53 : 24;
            table_.digit_bits = std::min(62 - count_bits, 53);
            tally<T>(Tallied::digit_sums, std::max<int>(2, divide_up(precision + count_bits + 3, table_.digit_bits)),
                     terms);
        });
        dispatch_all(y.type, [&]<class T>() {
            using Whole = std::conditional_t<is_same<T, uint64_t>, uint64_t, int64_t>;
            using C = std::conditional_t<is_float_v<T> || is_half_v<T>, double, Whole>;
            if constexpr (!is_complex_v<T>) run_job(op_, table_.slots, Settle<T, C>{table_, y.data<T>()});
        });
    }

private:
    static int64_t step_of(const View& x) { return x.size() > 1 ? 1 : 0; }

    uint64_t* zeros(int words_each) {
        const Block& words = memory_.emplace_back(op_.allocate(Type::uint64, {words_each, table_.slots}));
        clear(op_, words);
        return words.data<uint64_t>();
    }

    template <class T>
    void add_on_host(const View& x) {
        table_.holds = is_float_v<T> ? Tallied::real_sums : Tallied::whole_sums;
        table_.words_each = 1;
        table_.words = zeros(1);
        static_cast<HostQueue&>(op_.queue())
            .run([values = x.data<T>(), step = step_of(x), terms = terms_, to = to_, table = table_] {
                sum_on_host(values, step, terms, to, table.slots, table.words);
            });
    }

    template <class T>
    void tally(Tallied holds, int words_each, const View& x) {
        table_.holds = holds;
        table_.words_each = words_each;
        table_.words = zeros(words_each);
        // A copy of the table pays where a team has several terms for each of its words.
        const bool is_host = op_.device().is_host();
        const int64_t words = table_.slots * words_each;
        const bool is_small = terms_ >= 4 * words && 8 * words <= (is_host ? int64_t{64} << 20 : most_shared_bytes);
        const int64_t teams = op_.device().integer(CULVERT_DEVICE_PROCESSORS) * (is_host ? 1 : 8);
        const int64_t piece =
            std::max({divide_up(terms_, teams), is_small ? 4 * words : 0, int64_t{is_host ? 32768 : 2048}});
        run_teams(op_, divide_up(terms_, piece),
                  Tally<T>{x.data<T>(), step_of(x), to_, table_, terms_, piece, is_small}, is_small ? 8 * words : 0);
    }

    Operation& op_;
    int64_t terms_;
    Pointing to_;
    Table table_{};
    std::vector<Block> memory_;
};

}  // namespace

void scatter(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y) {
    if (items == 0) return;
    if (how == Combine::replace) return Scattering(op, items, to, y.size()).replace(x, y);
    if (!is_complex(y.type)) return Scattering(op, items, to, y.size()).combine(how, x, y);
    for (const bool imaginary : {false, true}) {
        const Block part = clone(op, y.part(imaginary));
        scatter(op, how, clone(op, x.part(imaginary)), items, to, part);
        copy(op, part, y.part(imaginary));
    }
}

}  // namespace culvert::primitives
