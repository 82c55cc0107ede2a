// Orders the uses of memory across queues. Reads overlap, and so do uses of disjoint ranges. A use of
// borrowed memory counts as one of everything else that lies at its addresses.
#pragma once

#include "runtime/queue.hpp"
#include "tasks/tasks.hpp"

namespace culvert::gate {

/// Records all of queue.accesses at once under a ticket, then makes the queue wait for the uses that conflict with
/// them. An operation waits only for those recorded before it, so no two can wait for each other. Returns whether
/// other queues use any of the buffers.
bool pass(Queue& queue, uint64_t ticket);

/// Makes a queue wait for a use on another, whose work has been queued.
void follow(Queue& queue, const Use& use);

/// Picks the tasks that read what some accesses write, or change what they use. It keeps a reference to those.
tasks::Filter conflicting(std::span<const Access> accesses);

/// Makes the host wait for every use of a range, those of tasks included.
void await(Buffer& buffer, ByteRange range);

/// Notes that another library may have queued work on a range, with no operation of Culvert's.
void note_outside_use(Queue& queue, Buffer& buffer, ByteRange range);

/// Counts the writes among queue.accesses, for a recording. pass() counts them itself.
void count_writes(Queue& queue);

/// How many writes a buffer had seen at some moment.
struct Stamp {
    const Buffer* buffer;
    ByteRange range;
    uint64_t writes;

    friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// One for the buffer, and one for each other name that the range has.
std::vector<Stamp> stamps_of(const Buffer& buffer, ByteRange range);

/// Whether the range has been written. It is also true after many writes to the rest of the buffer.
bool is_written_since(const Stamp& stamp);

}  // namespace culvert::gate
