// The one budget of CPU threads, which Culvert's workers share with the vendors' own threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>

namespace culvert {

inline constexpr int largest_thread_budget = 1024;

/// It starts as CULVERT_THREADS, or else as the cores that the process may use. It fails if that variable is wrong.
int thread_budget();

/// 0 restores what it started as.
void set_thread_budget(int64_t threads);

/// The number in the first of a vendor's variables that has one, or else the largest budget.
int threads_named_by(std::initializer_list<const char*> variables);

/// Those in parallel loops, callers included, and those of a vendor's team. Workers help only while it has room.
inline std::atomic<int> threads_computing = 0;

/// Goes around a call of a vendor's library that has threads of its own. Those spin while they wait for each other, so
/// two teams on the same cores are far slower than one after the other.
class VendorTurn {
public:
    enum class Kind : uint8_t {
        piece,  // Short work for one thread, which runs beside other pieces.
        team,   // Work for the whole budget, which runs alone.
    };

    /// Waits for the turn, in order of arrival, and may be stopped meanwhile.
    explicit VendorTurn(Kind kind);
    VendorTurn(const VendorTurn&) = delete;
    VendorTurn& operator=(const VendorTurn&) = delete;
    ~VendorTurn();

    /// A piece does not wait for a team that takes long. It runs beside it, and must leave the library as it is set.
    [[nodiscard]] bool is_with_team() const { return role_ != Role::piece; }

    enum class Role : uint8_t { piece, team, guest };

private:
    int threads_;
    Role role_;
};

}  // namespace culvert
