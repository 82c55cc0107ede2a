// A sealed record: an entry of the cache, or a binary for OpenCL. The input is tried as it is, and then with the
// checksum that no fuzzer would find.
#include <array>
#include <bit>

#include "kernel/cache.hpp"
#include "target.hpp"

#ifdef CULVERT_WITH_CUDA
#include "backends/cuda/programs/user_code.hpp"
#endif

namespace fuzz {
namespace {

using namespace culvert::kernel;

void feed(std::string_view input) {
    std::string summed(input);
    summed.append(std::bit_cast<std::array<char, 8>>(fingerprint(input)).data(), 8);
    for (const std::string_view bytes : {input, std::string_view(summed)}) {
        const std::optional<Record> record = unseal(bytes);
        if (!record) continue;
        expect(seal(*record) == bytes, "a record has one sealed form");
#ifdef CULVERT_WITH_CUDA
        culvert::cuda::from_record(*record);
#endif
    }
    summed[summed.size() / 2] ^= 1;
    expect(!unseal(summed), "a changed bit is noticed");
}

const Target target("cache", feed);

}  // namespace
}  // namespace fuzz
