#include "handles/collector.hpp"

#include "guard.hpp"
#include "solver/factoring/factorization.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

// A guess at what a driver keeps of a compilation.
constexpr int64_t program_bytes = int64_t{2} << 20;

// Smaller arrays are not worth the lock that finding their owner takes.
constexpr int64_t large_array = int64_t{1} << 16;

void count_array(const Array& array) {
    const Buffer& buffer = *array.buffer;
    const bool pooled = buffer.memory != Memory::mapped && buffer.memory != Memory::managed;
    if (pooled && buffer.bytes() < large_array) return;
    const std::shared_ptr<Object> owner = array.Object::owner();
    if (!owner || owner->kind() == CULVERT_KIND_ARRAY) return;
    if (!pooled) collector::count(buffer.weak_from_this(), buffer.bytes());
    if (owner->kind() == CULVERT_KIND_CONTEXT && owner->owner())
        static_cast<Context&>(*owner).made().count(buffer.bytes());
}

// Factors on the host are in no pool. Each entry has an index, their lists grow by doubling, and each row has some
// dozens of words besides.
void count_factors(const solver::Factorization& factorization) {
    const auto factored = factorization.current();
    if (!factored->factors || !factored->factors->on_host) return;
    const int64_t bytes = 2 * factored->factors->entries * (size_of(factored->type) + 4) + 256 * factored->shape[0];
    collector::count(factorization.weak_from_this(), bytes);
}

void count(const Object& made) {
    switch (made.kind()) {
        case CULVERT_KIND_CONTEXT: return collector::count(static_cast<const Context&>(made).device().pool_account);
        case CULVERT_KIND_ARRAY: return count_array(static_cast<const Array&>(made));
        case CULVERT_KIND_FACTORIZATION: return count_factors(static_cast<const solver::Factorization&>(made));
        case CULVERT_KIND_PROGRAM: return collector::count(made.weak_from_this(), program_bytes);
        default: return;
    }
}

}  // namespace

culvert_bool culvert_collection_due(culvert_handle made) {
    const forks::Activity activity;
    if (forks::is_torn()) return 0;
    bool due = false;
    quietly([&] {
        if (const handles::Pin pin(bits(made)); pin.get() != nullptr) count(*pin.get());
        due = collector::is_due();
    });
    return due ? 1 : 0;
}

void culvert_collection_done(int64_t heap_bytes) {
    const forks::Activity activity;
    if (!forks::is_torn()) quietly([&] { collector::note_done(heap_bytes); });
}
