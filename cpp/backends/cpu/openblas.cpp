#include "backends/cpu/openblas.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>

#include <charconv>

#include "core/forks.hpp"
#include "core/host.hpp"
#include "core/host_signals.hpp"

namespace culvert::cpu {
namespace {

// Each of OpenBLAS's threads has a work buffer, and so has each caller that is inside it. No build's is larger.
constexpr int64_t buffer_bytes = (int64_t{128} << 20) + (64 << 10);
constexpr int64_t library_bytes = int64_t{64} << 20;

// Every build has at least 50 buffers.
constexpr int most_seats = 16;

// A seat is made when a caller finds none free, together with a spare mapping that OpenBLAS gets when it next maps a
// buffer. So it is Culvert that meets the process's limit.
class Seats {
public:
    Seats() { sem_init(&free_, 0, 0); }

    void take() {
        if (sem_trywait(&free_) != 0 && !add()) wait();
    }

    void give_back() { sem_post(&free_); }

    /// Waits until no thread is inside OpenBLAS, and keeps them out.
    void take_all() {
        adding_.lock();
        for (int seat = 0; seat < count_; ++seat) wait();
    }

    void give_all_back() {
        for (int seat = 0; seat < count_; ++seat) give_back();
        adding_.unlock();
    }

    void* take_spare() {
        for (std::atomic<void*>& spare : spares_) {
            if (void* found = spare.exchange(nullptr)) return found;
        }
        return nullptr;
    }

private:
    bool add() {
        const int most = std::clamp(host::cores(), 2, most_seats);
        const std::scoped_lock lock(adding_);
        if (count_ == most) return false;
        // Only the first is needed. The others must leave the program room.
        const int64_t needed = count_ == 0 ? buffer_bytes + room::margin : 3 * buffer_bytes;
        void* spare = room::exists_for(needed)
                          ? mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                          : MAP_FAILED;
        if (spare == MAP_FAILED && count_ == 0) room::refuse(needed, "OpenBLAS");
        if (spare == MAP_FAILED) return false;
        spares_[count_++] = spare;
        room::note_use();
        return true;
    }

    void wait() {
        while (sem_wait(&free_) != 0) {
        }
    }

    sem_t free_{};
    std::mutex adding_;
    int count_ = 0;
    std::array<std::atomic<void*>, most_seats> spares_{};
};

Seats& seats() {
    static Seats all;
    return all;
}

void* map_buffer(void* address, size_t bytes, int protection, int flags, int file, off_t offset) {
    const bool suits = address == nullptr && (flags & MAP_ANONYMOUS) != 0 && std::cmp_less_equal(bytes, buffer_bytes);
    void* spare = suits ? seats().take_spare() : nullptr;
    return spare != nullptr ? spare : mmap(address, bytes, protection, flags, file, offset);
}

int wanted_threads(const cpu_set_t& processors) {
    for (const char* variable : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"}) {
        const std::string setting = environment(variable);
        int count = 0;
        std::from_chars(setting.data(), setting.data() + setting.size(), count);
        if (count > 0) return std::min(count, CPU_COUNT(&processors));
    }
    return CPU_COUNT(&processors);
}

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

// As it is loaded, OpenBLAS maps a buffer and starts a thread for each processor that the loading thread may use, and
// ends the process if it cannot. Where they do not fit, that thread is confined to fewer for the moment.
void* load_within_limits(const std::function<void*()>& load) {
    const SignalsBlocked blocked;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return load();
    const int wanted = wanted_threads(allowed);
    const int count = affordable_threads(wanted);
    if (count == wanted) return load();

    cpu_set_t few = allowed;
    for (int processor = 0; CPU_COUNT(&few) > count; ++processor) CPU_CLR(processor, &few);
    sched_setaffinity(0, sizeof few, &few);
    void* handle = nullptr;
    const std::exception_ptr failure = failure_of([&] { handle = load(); });
    sched_setaffinity(0, sizeof allowed, &allowed);
    if (failure) std::rethrow_exception(failure);
    auto* const set_free = reinterpret_cast<int (*)(int, size_t, cpu_set_t*)>(
        handle != nullptr ? dlsym(handle, "openblas_setaffinity") : nullptr);
    for (int thread = 0; set_free != nullptr && thread < count - 1; ++thread)
        set_free(thread, sizeof allowed, &allowed);
    return handle;
}

int (*stop_threads)() = nullptr;

// OpenBLAS stops its threads before a fork, and starts them again when it needs them. That hangs if they are at work.
// Its own handler misses a fork that had begun before it was loaded.
void before_fork() {
    seats().take_all();
    if (stop_threads != nullptr) stop_threads();
}

void after_fork() { seats().give_all_back(); }

void receive(const std::function<void*()>& load) {
    void* handle = load_within_limits(load);
    if (handle == nullptr) return;
    const Linkage library = Linkage::of(handle);
    // Its destructor waits for its threads and unmaps their buffers, whatever they are doing.
    library.drop_finalizers();
    library.redirect({{"mmap", map_buffer}, {"mmap64", map_buffer}});
    stop_threads = reinterpret_cast<int (*)()>(dlsym(handle, "blas_thread_shutdown_"));
    static forks::Hooks hooks{.before = before_fork, .in_parent = after_fork, .in_child = after_fork};
    forks::add(hooks);
    forks::precede_other_handlers();
}

}  // namespace

VendorLibrary& openblas() {
    static auto* const library = new VendorLibrary({
        .name = "OpenBLAS",
        .files = {"libopenblas.so.0"},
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

Admission::Admission() { seats().take(); }

Admission::~Admission() { seats().give_back(); }

}  // namespace culvert::cpu
