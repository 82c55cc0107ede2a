// Compiled kernels on disk. Nothing here fails: what cannot be read is compiled again, and what cannot be written is
// lost.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace culvert::kernel {

using Record = std::vector<std::string>;

uint64_t fingerprint(std::string_view bytes);

/// A record as bytes that carry their own checksum.
std::string seal(const Record& record);

/// Nothing if the bytes are damaged, or were never sealed.
std::optional<Record> unseal(std::string_view bytes);

namespace cache {

/// The key holds all that the result depends on. It is stored whole, so no two keys are ever confused.
std::optional<Record> find(const Record& key);
void store(const Record& key, Record value);

}  // namespace cache
}  // namespace culvert::kernel
