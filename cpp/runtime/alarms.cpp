#include "runtime/alarms.hpp"

#include "runtime/fault_sites.hpp"
#include "runtime/operation.hpp"

namespace culvert {
namespace {

std::string describe(Fault fault, int64_t detail) {
    switch (fault) {
        case Fault::division_by_zero:
            return "a formula divides an integer by 0; guard the division, as in b != 0 ? a % b : 0";
        case Fault::quotient_overflow: return "a formula divides the lowest int64 by -1, and the quotient overflows";
        case Fault::power_overflow:
            return "an integer power in a formula overflows 64 bits; for a floating-point one, write float64(x)^n";
        case Fault::negative_shift: return "a formula shifts by a negative count";
        case Fault::outside_uint64:
            return "a formula mixes uint64 with a signed integer, and a value does not fit uint64; cast the operands "
                   "with int64() or float64()";
        case Fault::result_too_large:
            return "a number bound to a formula is too large for the type of its arrays, and so is a result; ask for a "
                   "wider result";
        case Fault::stray_index:
            return text("take was given the index ", detail, std::abs(detail) == largest_detail ? " or beyond" : "",
                        ", which is outside its axis");
        case Fault::lambda:
        case Fault::none: break;
    }
    return "work on the device failed a check";
}

// On a queue of its own and past the gate, because the word's queue may have moved on to long work.
Report value_of(const Block& word) {
    Device& device = word.buffer->device();
    Report value{};
    if (device.is_host()) return {std::atomic_ref(*word.data<int64_t>()).load(std::memory_order_relaxed)};
    Stream aside(nullptr, device.lease_queue(), true);
    Operation op(aside);
    op.queue().download(word, {&value, sizeof value});
    return value;
}

}  // namespace

void refuse(Fault fault) { fail(CULVERT_INVALID_ARGUMENT, describe(fault, 0)); }

Block Alarms::own(Queue& queue, uint64_t ticket, const std::function<Block()>& make) {
    std::unique_lock lock(mutex_);
    auto alarm = std::ranges::find_if(alarms_, [](const Alarm& each) { return each.is_own && !each.word->reported; });
    if (alarm == alarms_.end()) {
        // Allocating may wait for a thread that is reading these alarms.
        lock.unlock();
        auto word = std::make_shared<Word>(make());
        lock.lock();
        alarm = alarms_.insert(alarms_.end(), {std::move(word), ticket, ticket, true});
    }
    any_ = true;
    alarm->last = ticket;
    // The gate never sees it, but it must be freed behind its last use.
    alarm->word->buffer->uses.assign({{&queue, ticket, 0, alarm->word->bytes(), true}});
    return *alarm->word;
}

std::vector<std::shared_ptr<Alarms::Word>> Alarms::words_up_to(uint64_t ticket) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<Word>> words;
    for (const Alarm& alarm : alarms_) {
        if (alarm.first <= ticket) words.push_back(alarm.word);
    }
    return words;
}

void Alarms::copy_from(Alarms& other, uint64_t their_ticket, uint64_t ticket) {
    for (const auto& word : other.words_up_to(their_ticket)) {
        if (word->reported) continue;
        const std::scoped_lock lock(mutex_);
        auto alarm = std::ranges::find(alarms_, word, &Alarm::word);
        if (alarm == alarms_.end()) alarm = alarms_.insert(alarm, {word, ticket, ticket, false});
        alarm->last = ticket;
        any_ = true;
    }
}

void Alarms::read_up_to(uint64_t ticket) {
    Report first{};
    bool at_once = false;
    for (const auto& word : words_up_to(ticket)) {
        const Report report = value_of(*word);
        const int64_t value = report[0];
        if (first[0] == 0) first = report;
        if (value != 0) word->reported = true;
        at_once = word->buffer->device().is_host();
        const std::scoped_lock lock(mutex_);
        // A quiet alarm stays while later work may still sound it.
        std::erase_if(alarms_,
                      [&](const Alarm& alarm) { return alarm.word == word && (value != 0 || alarm.last <= ticket); });
        any_ = !alarms_.empty();
    }
    if (first[0] == 0) return;
    const auto fault = static_cast<Fault>(first[0] & 0xff);
    if (fault == Fault::lambda) fault_sites::raise(first);
    fail(CULVERT_INVALID_ARGUMENT, at_once ? "" : "in work that was queued earlier, ", describe(fault, first[0] >> 8));
}

void Alarms::forget() noexcept {
    if (!any()) return;
    std::vector<Alarm> dropped;
    const std::scoped_lock lock(mutex_);
    dropped.swap(alarms_);
    any_ = false;
}

}  // namespace culvert
