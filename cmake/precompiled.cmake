# Reading these takes a third of a source's time in an unoptimised build. A build that compiles each file apart goes
# without, so that it shows a missing include.
function(precompile_standard_headers target)
  if(CULVERT_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath>
      <condition_variable> <cstring> <deque> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional>
      <ranges> <set> <span> <string> <thread> <tuple> <variant> <vector> ${ARGN})
  endif()
endfunction()
