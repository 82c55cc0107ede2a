#include "backends/cpu/openblas.hpp"

#include "os/forks.hpp"
#include "os/host.hpp"
#include "os/signals.hpp"
#include "os/spare_mappings.hpp"
#include "os/threads.hpp"

namespace culvert::cpu {
namespace {

// Each of OpenBLAS's threads has a work buffer, and so has each caller that is inside it. No build's is larger.
constexpr int64_t buffer_bytes = (int64_t{128} << 20) + (64 << 10);
constexpr int64_t library_bytes = int64_t{64} << 20;

static_assert(most_blas_callers <= spare_mappings::most);

// A caller needs a seat to be inside OpenBLAS. One is made when a caller finds none free, together with the mapping for
// its buffer. Every build has at least 50 buffers, which is more than there can be spare mappings.
class Seats {
public:
    void take() {
        if (!free_.try_acquire() && !add()) free_.acquire();
    }

    void give_back() { free_.release(); }

    /// Waits until no thread is inside OpenBLAS, and keeps them out.
    void take_all() {
        adding_.lock();
        for (int seat = 0; seat < count_; ++seat) free_.acquire();
    }

    void give_all_back() {
        for (int seat = 0; seat < count_; ++seat) give_back();
        adding_.unlock();
    }

private:
    bool add() {
        // A core idles while a seat changes hands, so seats are kept few only for a budget that spares some cores.
        const int most =
            thread_budget() < host::cores() ? std::clamp(thread_budget(), 2, most_blas_callers) : most_blas_callers;
        const std::scoped_lock lock(adding_);
        if (count_ >= most) return false;
        // Only the first is needed. The others must leave the program room.
        const int64_t needed = count_ == 0 ? buffer_bytes + room::margin : 3 * buffer_bytes;
        const bool added = room::exists_for(needed) && spare_mappings::add(buffer_bytes);
        if (!added && count_ == 0) room::refuse(needed, "OpenBLAS");
        count_ += added ? 1 : 0;
        return added;
    }

    Semaphore free_;
    std::mutex adding_;
    int count_ = 0;
};

Seats& seats() {
    static Seats all;
    return all;
}

int threads_by_variables() { return threads_named_by({"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"}); }

// The most that leave the program as much room as they take.
int affordable_threads(int wanted) {
    constexpr int64_t least = library_bytes + 2 * buffer_bytes + room::margin;
    for (int count = wanted; count > 1; count /= 2) {
        const int64_t more = (count - 1) * (buffer_bytes + room::stack_bytes());
        if (room::exists_for(least + 2 * more) && room::exists_for_threads(count)) return count;
    }
    if (!room::exists_for(least)) room::refuse(least, "OpenBLAS");
    return 1;
}

int asked_at_load = 0;

// As it is loaded, OpenBLAS maps a buffer and starts a thread for each processor that the loading thread may use, and
// ends the process if it cannot. Where they do not fit or pass the budget, that thread is confined to fewer for the
// moment.
SharedLibrary load_within_limits(const VendorLibrary::Load& load) {
    const SignalsBlocked blocked;
    const std::optional<Affinity> allowed = Affinity::of_this_thread();
    if (!allowed) return load();
    const int by_itself = std::min(threads_by_variables(), allowed->count());
    asked_at_load = std::min(by_itself, thread_budget());
    const int count = affordable_threads(asked_at_load);
    if (count == by_itself) return load();

    allowed->some(count).apply_to_this_thread();
    SharedLibrary library;
    const std::exception_ptr failure = failure_of([&] { library = load(); });
    allowed->apply_to_this_thread();
    if (failure) std::rethrow_exception(failure);
    auto* const set_free = library.function<int(int, size_t, const void*)>("openblas_setaffinity");
    for (int thread = 0; set_free != nullptr && thread < count - 1; ++thread)
        set_free(thread, Affinity::native_bytes, allowed->native());
    return library;
}

// The program may use the same OpenBLAS, so its setting is put back whenever no call of Culvert's is under way.
class ThreadSetting {
public:
    ThreadSetting()
        : get_(openblas().function<int()>("openblas_get_num_threads")),
          set_(openblas().function<void(int)>("openblas_set_num_threads")),
          started_(get_()) {}

    void enter(bool as_team) {
        const std::scoped_lock lock(mutex_);
        if (users_ == 0) {
            const int wanted = as_team ? team_size() : 1;
            programs_own_ = get_();
            if (wanted != programs_own_) set_(wanted);
        }
        ++users_;
    }

    void leave() {
        const std::scoped_lock lock(mutex_);
        if (--users_ == 0 && get_() != programs_own_) set_(programs_own_);
    }

private:
    int team_size() {
        const int wanted = blas_threads();
        if (wanted > most_asked_) {
            const int affordable = affordable_threads(wanted);
            const int own = get_();
            const SignalsBlocked blocked;
            set_(affordable);
            set_(own);
            started_ = std::max(started_, affordable);
            most_asked_ = wanted;
        }
        return std::min(wanted, started_);
    }

    int (*get_)();
    void (*set_)(int);
    int started_;
    int most_asked_ = asked_at_load;
    std::mutex mutex_;
    int users_ = 0;
    int programs_own_ = 0;
};

ThreadSetting& thread_setting() {
    static auto* const one = new ThreadSetting;
    return *one;
}

int (*stop_threads)() = nullptr;

// OpenBLAS stops its threads before a fork, and starts them again when it needs them. That hangs if they are at work.
// Its own handler misses a fork that had begun before it was loaded.
void before_fork() {
    seats().take_all();
    if (stop_threads != nullptr) stop_threads();
}

void after_fork() { seats().give_all_back(); }

void receive(const VendorLibrary::Load& load) {
    const SharedLibrary library = load_within_limits(load);
    if (!library) return;
    const Linkage links(library);
    // Its destructor waits for its threads and unmaps their buffers, whatever they are doing.
    links.drop_finalizers();
    spare_mappings::serve(links);
    stop_threads = library.function<int()>("blas_thread_shutdown_");
    static forks::Hooks hooks{.before = before_fork, .in_parent = after_fork, .in_child = after_fork};
    forks::add(hooks);
    forks::precede_other_handlers();
}

}  // namespace

VendorLibrary& openblas() {
    static auto* const library = new VendorLibrary({
        .name = "OpenBLAS",
        .files = by_system({"libopenblas.so.0"}, {"openblas.dll", "libopenblas.dll"}),
        .version =
            [] {
                const std::string configuration = openblas().function<const char*()>("openblas_get_config")();
                const size_t start = configuration.find(' ') + 1;
                return configuration.substr(start, configuration.find(' ', start) - start);
            },
        .remedy = "install OpenBLAS, or add its folder to CULVERT_LIBRARY_PATH",
        .receive = receive,
    });
    return *library;
}

int blas_threads() {
    static const int most = threads_by_variables();
    return std::min(thread_budget(), most);
}

Threading::Threading(VendorTurn::Kind kind) : turn_(kind) { thread_setting().enter(turn_.is_with_team()); }

Threading::~Threading() { thread_setting().leave(); }

Admission::Admission() { seats().take(); }

Admission::~Admission() { seats().give_back(); }

}  // namespace culvert::cpu
