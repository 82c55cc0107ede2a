#include "array/memory.hpp"

#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_pool_set_limit(culvert_device device, int64_t bytes) {
    return guard(library::runtime, __func__, [&] {
        require(bytes >= 0, "the limit is ", bytes, " bytes; it cannot be negative");
        use(device)->pool_account.limit = bytes;
    });
}

culvert_status culvert_pool_trim(culvert_device device) {
    return guard(library::runtime, __func__, [&] {
        if (use(device)->is_host()) tasks::await_lines();
        use(device)->trim();
    });
}

culvert_status culvert_array_lease(culvert_array array, int64_t offset, int64_t length, culvert_lease* lease) {
    return give(library::runtime, __func__, lease, [&] {
        return Object::publish(std::make_shared<Lease>(*use(array, "array"), offset, length), nullptr);
    });
}

culvert_status culvert_lease_memory(culvert_lease lease, void** address, size_t* bytes) {
    return give(library::runtime, __func__, bytes, [&] {
        const std::span<std::byte> memory = Pinned<Lease>(bits(lease), "lease")->memory();
        require(address != nullptr, "the address for the result is null");
        *address = memory.data();
        return memory.size();
    });
}

culvert_status culvert_lease_close(culvert_lease lease) {
    return guard(library::runtime, __func__, [&] { close(*Pinned<Lease>(bits(lease), "lease"), "lease"); });
}

culvert_status culvert_array_attach(culvert_stream stream, culvert_attachment attachment, culvert_array array) {
    return guard(library::runtime, __func__,
                 [&] { give_hint(*use(stream), {Hint::Kind::attach, attachment, nullptr}, *use(array, "array")); });
}

culvert_status culvert_array_prefetch(culvert_stream stream, culvert_device device, culvert_array array) {
    return guard(library::runtime, __func__,
                 [&] { give_hint(*use(stream), {Hint::Kind::prefetch, 0, &*use(device)}, *use(array, "array")); });
}

culvert_status culvert_array_advise(culvert_stream stream, culvert_advice advice, culvert_bool holds,
                                    culvert_device device, culvert_array array) {
    return guard(library::runtime, __func__, [&] {
        give_hint(*use(stream), {holds != 0 ? Hint::Kind::advise : Hint::Kind::unadvise, advice, &*use(device)},
                  *use(array, "array"));
    });
}
