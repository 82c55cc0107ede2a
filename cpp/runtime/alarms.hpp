// Some mistakes, such as a division by zero, show only in the values on a device. Work that looks for them gets an
// alarm: words in the device's memory, which it sounds as fault.hpp describes. The host reads it at its next wait.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "view/view.hpp"

namespace culvert {

enum class Fault : uint8_t;

/// Throws the error for a fault that the host has found by itself.
[[noreturn]] void refuse(Fault fault);

/// The alarms that a queue has yet to read: its own, and those of the work that it has waited for on other queues.
/// Any thread may use it.
class Alarms {
public:
    [[nodiscard]] bool any() const { return any_.load(std::memory_order_acquire); }

    /// The alarm for an operation of the queue. All share one until it is read; make() gives a new one, cleared.
    Block own(Queue& queue, uint64_t ticket, const std::function<Block()>& make);

    /// Takes on the alarms of another queue's work up to a ticket, which this queue's ticket has waited for.
    void inherit(Alarms& other, uint64_t their_ticket, uint64_t ticket) {
        if (other.any() && &other != this) copy_from(other, their_ticket, ticket);
    }

    /// Throws the first fault, once, of the work up to a ticket. That work is done.
    void heed(uint64_t ticket) {
        if (any()) read_up_to(ticket);
    }

    void forget() noexcept;

private:
    struct Word : Block {
        explicit Word(Block block) : Block(std::move(block)) {}

        /// Once some queue has reported it, no other takes it on, and no further work uses it.
        std::atomic<bool> reported = false;
    };

    struct Alarm {
        std::shared_ptr<Word> word;
        uint64_t first;  // The tickets of the work that it speaks for.
        uint64_t last;
        bool is_own;
    };

    std::vector<std::shared_ptr<Word>> words_up_to(uint64_t ticket);
    void copy_from(Alarms& other, uint64_t their_ticket, uint64_t ticket);
    void read_up_to(uint64_t ticket);

    std::mutex mutex_;
    std::vector<Alarm> alarms_;
    std::atomic<bool> any_ = false;
};

}  // namespace culvert
