#include "backends/opencl/signals.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/forks.hpp"
#include "core/host_signals.hpp"

namespace culvert::opencl {
namespace {

// The faults come first, since they are the ones to put back soonest.
constexpr std::array signals{SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP, SIGUSR1, SIGUSR2, SIGABRT,
                             SIGINT,  SIGTERM, SIGQUIT, SIGHUP, SIGPIPE, SIGSYS,  SIGXCPU, SIGXFSZ};

using Paths = std::vector<std::string>;

// The program may install a handler of its own meanwhile, so only one that lies in a driver's library is undone.
class SavedHandlers {
public:
    SavedHandlers() {
        for (size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], nullptr, &actions_[i]);
    }

    void restore(const Paths& drivers) const {
        for (size_t i = 0; i < signals.size(); ++i) {
            struct sigaction found{};
            sigaction(signals[i], nullptr, &found);
            Dl_info owner{};
            if (dladdr(reinterpret_cast<void*>(found.sa_handler), &owner) == 0) continue;
            if (std::ranges::count(drivers, owner.dli_fname) > 0) sigaction(signals[i], &actions_[i], nullptr);
        }
    }

private:
    std::array<struct sigaction, signals.size()> actions_{};
};

}  // namespace

std::vector<std::string> loaded_libraries(std::string_view part_of_name) {
    std::vector<std::string> paths;
    // No exception may pass through glibc.
    const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* list) {
        return failure_of([&] { static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name); }) ? 1
                                                                                                                  : 0;
    };
    if (dl_iterate_phdr(visit, &paths) != 0) throw std::bad_alloc();
    std::erase_if(paths, [&](const std::string& path) { return path.find(part_of_name) == std::string::npos; });
    return paths;
}

void tame_pocl() {
    for (const char* name : {"libLLVM", "libclang-cpp", "libpocl"}) {
        for (const std::string& path : loaded_libraries(name)) {
            const Linkage library = Linkage::of(dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD));
            keep_signals_from(library);
            // PoCL runs its linker so, on a thread for which a call may be waiting.
            if (std::string_view(name) == "libpocl") library.redirect({{"fork", forks::fork_to_execute}});
            outlive_exit(library);
        }
    }
}

void keeping_signal_handlers(const std::function<void()>& work) {
    // One at a time, or a second would save the handlers that the first is about to undo.
    static std::mutex mutex;
    static Paths& drivers = *new Paths;
    const std::scoped_lock lock(mutex);
    const Paths before = loaded_libraries("");
    const SavedHandlers saved;
    std::future<void> done = [&] {
        const SignalsBlocked blocked;
        return std::async(std::launch::async, work);
    }();
    done.wait();
    std::ranges::copy_if(loaded_libraries(""), std::back_inserter(drivers),
                         [&](const std::string& path) { return std::ranges::count(before, path) == 0; });
    saved.restore(drivers);
    done.get();
}

}  // namespace culvert::opencl
