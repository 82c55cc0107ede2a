// oneDNN runs on OpenMP, which gives each calling thread a team of its own, keeps the team until that caller
// exits, and ends the process if it cannot make one. So only a few threads may ever call it.
#pragma once

#include <functional>

namespace culvert::cpu {

/// The budget, unless OMP_NUM_THREADS names fewer.
int dnn_threads();

/// Does the work on this thread if it may lead a team, and otherwise on a thread of Culvert's, and waits.
/// A primitive must run with as many threads as it was made with.
void with_team(int threads, const std::function<void()>& work);

/// In the child of a fork, OpenMP would wait for ever for the team of the thread that forked.
void disband_teams_in_children();

}  // namespace culvert::cpu
