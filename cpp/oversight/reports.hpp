// The forms in which a profile is read.
#pragma once

#include "oversight/profile.hpp"

namespace culvert {

/// For people.
std::string table_of(Profile& profile);

/// As culvert_profile_rows describes.
std::string rows_of(Profile& profile);

void write_trace(Profile& profile, const std::string& path);

}  // namespace culvert
