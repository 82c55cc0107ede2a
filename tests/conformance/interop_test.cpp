// Culvert plays both sides here. tests/interop has NumPy, PyTorch and CuPy on the other.
#include "outcome.hpp"

namespace {

class Interop : public OnDevice {};
ON_EVERY_DEVICE(Interop);

TEST_P(Interop, only_a_cuda_device_has_attributes_by_number) {
    constexpr int32_t warp_size = 10;
    int64_t value = -1;
    if (on("cuda")) {
        EXPECT_EQ(get(culvert_device_cuda_attribute, device, warp_size), 32);
        EXPECT_FAILS(culvert_device_cuda_attribute(device, 9999, &value), CULVERT_INVALID_ARGUMENT,
                     "attribute is 9999");
        EXPECT_FAILS(culvert_device_cuda_attribute(device, -1, &value), CULVERT_INVALID_ARGUMENT, "attribute is -1");
    } else {
        EXPECT_FAILS(culvert_device_cuda_attribute(device, warp_size, &value), CULVERT_UNSUPPORTED, "no cuda device");
    }
    EXPECT_EQ(value, -1);
}

TEST_P(Interop, wrapped_memory_is_used_in_place_and_handed_back_after_its_work) {
    culvert_array owner = place(CULVERT_FLOAT64, {4}, {1, 2, 3, 4});
    auto* address = static_cast<double*>(get(culvert_array_address, stream, owner));
    Outcome outcome;
    culvert_array wrapped = get(culvert_array_wrap, stream, address + 2, 16, CULVERT_FLOAT64, Extents{2}.data(), 1,
                                nullptr, Outcome::call, &outcome, Outcome::release);
    EXPECT_EQ(get(culvert_array_integer, wrapped, CULVERT_ARRAY_MEMORY), CULVERT_MEMORY_BORROWED);
    ok(culvert_blas_scal(get(culvert_stream_create, context, nullptr), culvert_real(10), wrapped));
    EXPECT_FALSE(outcome.wait(std::chrono::milliseconds(20)));
    ok(culvert_array_close(wrapped));
    ASSERT_TRUE(outcome.succeeded());
    EXPECT_EQ(read(owner), (Numbers{1, 2, 30, 40}));
}

TEST_P(Interop, memory_that_cannot_hold_the_array_is_refused) {
    auto* address = static_cast<char*>(get(culvert_array_address, stream, create(CULVERT_FLOAT64, {4})));
    const auto refuses = [&](void* start, int64_t bytes, const char* words) {
        Outcome outcome;
        culvert_array array = nullptr;
        EXPECT_FAILS(culvert_array_wrap(stream, start, bytes, CULVERT_FLOAT64, Extents{2}.data(), 1, nullptr,
                                        Outcome::call, &outcome, Outcome::release, &array),
                     CULVERT_INVALID_ARGUMENT, words);
        EXPECT_TRUE(outcome.wait({}) && outcome.calls == 0);
    };
    refuses(address, 15, "needs 16 bytes");
    refuses(address + 4, 16, "not aligned");
    refuses(nullptr, 16, "address is null");
    std::vector<double> pageable(2);
    if (GetParam() != "cpu") refuses(pageable.data(), 16, "memory that CUDA knows");
}

TEST_P(Interop, a_wrapped_stream_carries_the_work_and_is_handed_back) {
    culvert_stream owner = get(culvert_stream_create, context, nullptr);
    culvert_array x = ones(CULVERT_FLOAT32, 100);
    for (void* native : {get(culvert_stream_native, owner), static_cast<void*>(nullptr)}) {
        Outcome outcome;
        culvert_stream wrapped = get(culvert_stream_wrap, context, native, Outcome::call, &outcome, Outcome::release);
        if (native != nullptr) {
            EXPECT_EQ(get(culvert_stream_native, wrapped), native);
        }
        ok(culvert_blas_scal(wrapped, culvert_real(2), x));
        culvert_array made = get(culvert_array_convert, wrapped, x, CULVERT_FLOAT32);
        ok(culvert_stream_close(wrapped));
        ASSERT_TRUE(outcome.succeeded());
        EXPECT_EQ(read(made), read(x));
    }
    EXPECT_EQ(read(x), Numbers(100, 4));
}

TEST_P(Interop, a_dlpack_tensor_holds_its_consumers_stream_until_it_is_deleted) {
    Outcome outcome;
    culvert_stream theirs = get(culvert_stream_wrap, context, nullptr, Outcome::call, &outcome, Outcome::release);
    void* tensor = get(culvert_array_to_dlpack, theirs, ones(CULVERT_INT8, 1));
    ok(culvert_stream_close(theirs));
    EXPECT_FALSE(outcome.wait(std::chrono::milliseconds(20)));
    ok(culvert_array_close(get(culvert_array_from_dlpack, stream, tensor)));
    EXPECT_TRUE(outcome.succeeded());
}

TEST_P(Interop, a_dlpack_tensor_keeps_its_strides_and_its_memory) {
    const int64_t used = get(culvert_device_integer, device, CULVERT_DEVICE_POOL_USED);
    culvert_array a = create(CULVERT_INT16, {2, 3});
    ok(culvert_array_upload(stream, CULVERT_INT16, std::array<int16_t, 6>{1, 2, 3, 4, 5, 6}.data(), 12, a));
    void* tensor = get(culvert_array_to_dlpack, stream, get(culvert_array_slice, a, 1, 2, -1, -2));
    ok(culvert_array_close(a));
    culvert_array back = get(culvert_array_from_dlpack, get(culvert_stream_create, context, nullptr), tensor);
    EXPECT_EQ(read(back), (Numbers{3, 1, 6, 4}));
    EXPECT_EQ(get(culvert_device_integer, device, CULVERT_DEVICE_POOL_USED), used + 12);

    ok(culvert_array_close(back));
    ok(culvert_pool_trim(device));
    Outcome after_the_deleter;
    ok(culvert_stream_on_completion(stream, Outcome::call, &after_the_deleter, Outcome::release));
    ASSERT_TRUE(after_the_deleter.succeeded());
    EXPECT_EQ(get(culvert_device_integer, device, CULVERT_DEVICE_POOL_USED), used);

    std::array<uint64_t, 16> junk{};
    EXPECT_FAILS(culvert_array_from_dlpack(stream, junk.data(), &back), CULVERT_UNSUPPORTED, "DLPack 1");
    EXPECT_FAILS(culvert_array_to_dlpack(stream, get(culvert_array_conjugate, ones(CULVERT_COMPLEX64, 1)), &tensor),
                 CULVERT_INVALID_ARGUMENT, "conjugated");
}

}  // namespace
