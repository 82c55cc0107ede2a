// oneDNN runs on OpenMP, which gives each calling thread a team of one thread a core, keeps the team until that caller
// exits, and ends the process if it cannot make one. So only a few threads may ever call it.
#pragma once

#include <functional>

namespace culvert::cpu {

/// Does the work on this thread if it may lead a team, and otherwise on a thread of Culvert's, and waits.
void with_team(const std::function<void()>& work);

/// In the child of a fork, OpenMP would wait for ever for the team of the thread that forked.
void disband_teams_in_children();

}  // namespace culvert::cpu
