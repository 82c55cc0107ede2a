#include "base/vectorised.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "primitives/host_sums.hpp"
#include "primitives/primitives.hpp"
#include "primitives/scatter_jobs.hpp"

namespace culvert::primitives {

// Plain sums take no branch, which the CPU could not guess where some slots have no terms.
template <class T, class C>
    requires(sizeof(T) >= 4)
void run_items(const Settle<T, C> job, int64_t begin, int64_t end) {
    if (job.table.owners != nullptr || job.table.holds > Tallied::real_sums) {
        for (int64_t slot = begin; slot < end; ++slot) job(slot);
        return;
    }
    vectorised([=, words = job.table.words, y = job.y] {
        for (int64_t slot = begin; slot < end; ++slot) {
            const T old = y[slot];
            const T sum = convert<T>(scalar::add(convert<C>(old), same_bits<C>(words[slot])));
            y[slot] = words[slot] != 0 ? sum : old;
        }
    });
}

namespace {

class Scattering {
public:
    // `report` is null, or is set if an index is stray.
    Scattering(Operation& op, int64_t terms, const Pointing& to, int64_t elements, int64_t* report)
        : op_(op), terms_(terms), to_(to) {
        table_.report = report;
        table_.slots = elements;
        if (elements <= 8 * terms) return;
        const int bits = std::bit_width<uint64_t>(terms) + 1;
        table_.slots = int64_t{1} << bits;
        table_.hash_shift = 64 - bits;
    }

    void replace(const View& x, const View& y) {
        make_room(1);
        tally<int64_t>(Tallied::last_items, 1, x);
        dispatch_bits(y.type, [&]<class T>() {
            run_job(op_, table_.slots, SettleLast<T>{table_, x.data<T>(), step_of(x), y.data<T>()});
        });
    }

    void combine(Combine how, const View& x, const View& y) {
        const Type type = x.type == Type::int32 ? x.type : total_type(x.type);
        const Block widened = type != x.type ? converted(op_, x, type) : Block();
        const View& terms = type != x.type ? widened : x;
        const bool in_order = how == Combine::add && op_.device().is_host() && table_.hash_shift == 0;
        const bool by_digits = how == Combine::add && !in_order && !is_integer(type);
        // No word can overflow. What the last one drops from all the terms is under an eighth of the largest's last
        // bit.
        const int count_bits = std::bit_width<uint64_t>(to_.count);
        table_.digit_bits = std::min(62 - count_bits, 53);
        const int digit_words =
            std::max<int>(2, divide_up((type == Type::float64 ? 53 : 24) + count_bits + 3, table_.digit_bits));
        make_room(by_digits ? 1 + digit_words : 1);
        dispatch_among<int32_t, int64_t, uint64_t, float, double>(type, [&]<class T>() {
            if (how != Combine::add)
                return tally<T>(how == Combine::minimum ? Tallied::least : Tallied::greatest, 1, terms);
            if (in_order) return add_on_host<T>(terms);
            if (!by_digits) return tally<T>(Tallied::whole_sums, 1, terms);
            tally<T>(Tallied::exponents, 1, terms);
            table_.exponents = table_.words;
            tally<T>(Tallied::digit_sums, digit_words, terms);
        });
        dispatch_all(y.type, [&]<class T>() {
            using Whole = std::conditional_t<is_same<T, uint64_t>, uint64_t, int64_t>;
            using C = std::conditional_t<is_float_v<T> || is_half_v<T>, double, Whole>;
            if constexpr (!is_complex_v<T>) run_job(op_, table_.slots, Settle<T, C>{table_, y.data<T>()});
        });
    }

private:
    static int64_t step_of(const View& x) { return x.size() > 1 ? 1 : 0; }

    // All the tables are cleared at once, after a word for the alarm.
    void make_room(int words_each) {
        const bool is_hashed = table_.hash_shift != 0;
        memory_ = op_.allocate(Type::uint64, {1 + (words_each + (is_hashed ? 1 : 0)) * table_.slots});
        clear(op_, memory_);
        if (table_.report != nullptr) table_.alarm = to_.alarm = memory_.data<int64_t>();
        unused_ = memory_.data<uint64_t>() + 1;
        if (is_hashed) table_.owners = zeros(1);
    }

    uint64_t* zeros(int words_each) { return std::exchange(unused_, unused_ + words_each * table_.slots); }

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
    Block memory_;
    uint64_t* unused_ = nullptr;
};

void scatter_reporting(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y,
                       int64_t* report) {
    if (items == 0) return;
    if (how == Combine::replace) return Scattering(op, items, to, y.size(), report).replace(x, y);
    if (!is_complex(y.type)) return Scattering(op, items, to, y.size(), report).combine(how, x, y);
    for (const bool imaginary : {false, true}) {
        const Block part = clone(op, y.part(imaginary));
        scatter_reporting(op, how, clone(op, x.part(imaginary)), items, to, part, report);
        copy(op, part, y.part(imaginary));
    }
}

}  // namespace

void scatter(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y) {
    scatter_reporting(op, how, x, items, to, y, nullptr);
}

bool try_scatter(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y) {
    auto* report = op.mailbox(Type::int64).data<int64_t>();
    *report = 0;
    scatter_reporting(op, how, x, items, to, y, report);
    return op.collect().as<int64_t>() == 0;
}

}  // namespace culvert::primitives
