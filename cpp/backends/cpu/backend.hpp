// The cpu back end. Its work is done, on the calling thread and the worker pool, by the time that it is queued.
#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/evaluation.hpp"
#include "core/loader.hpp"

namespace culvert::cpu {

void register_backend();

std::unique_ptr<Extension> make_blas(Queue& queue);
std::unique_ptr<Extension> make_sparse(Queue& queue);
std::unique_ptr<Extension> make_solver(Queue& queue);
std::unique_ptr<Extension> make_dnn(Queue& queue);

VendorLibrary& onednn();

void evaluate(const Evaluation& evaluation);

}  // namespace culvert::cpu
