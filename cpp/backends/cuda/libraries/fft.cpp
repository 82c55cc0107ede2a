#include <list>

#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "backends/cuda/toolkit/relaxed.hpp"
#include "fourier/backend.hpp"

namespace culvert::cuda {
namespace {

// Each holds tables on the device, but no workspace.
constexpr size_t most_fft_plans = 32;

class CudaFft final : public fourier::Routines {
public:
    explicit CudaFft(CudaQueue& queue) : queue_(queue) {}

    void transform(const fourier::Transform& what, const View& x, const View& y) override {
        const Plan& plan = plan_for(what);
        const std::shared_ptr<Buffer> workspace =
            plan.workspace_bytes > 0 ? queue_.allocate(plan.workspace_bytes) : nullptr;
        CUDA(cufftSetStream)(plan.handle, queue_.stream());
        if (workspace) CUDA(cufftSetWorkArea)(plan.handle, workspace->address());
        // A plan has one axis of repetitions.
        const int64_t calls = what.inner > 1 ? what.outer : 1;
        for (int64_t call = 0; call < calls; ++call) {
            CUDA(cufftXtExec)(plan.handle, x.data() + x.bytes() / calls * call, y.data() + y.bytes() / calls * call,
                              what.kind == fourier::Kind::inverse || what.kind == fourier::Kind::to_real
                                  ? CUFFT_INVERSE
                                  : CUFFT_FORWARD);
        }
    }

private:
    using Key = std::tuple<cufftType, Shape, int64_t, bool>;

    struct Plan {
        Key key;
        Owned<cufftHandle, CUDA(cufftDestroy)> handle;
        int64_t workspace_bytes = 0;
        bool is_recorded = false;  // A graph may use its tables at any later time.
    };

    static cufftType type_for(const fourier::Transform& what) {
        const bool single = what.type == Type::complex64;
        if (what.kind == fourier::Kind::from_real) return single ? CUFFT_R2C : CUFFT_D2Z;
        if (what.kind == fourier::Kind::to_real) return single ? CUFFT_C2R : CUFFT_Z2D;
        return single ? CUFFT_C2C : CUFFT_Z2Z;
    }

    const Plan& plan_for(const fourier::Transform& what) {
        const bool interleaves = what.inner > 1;
        const Key key{type_for(what), what.lengths, interleaves ? what.inner : what.outer, interleaves};
        const bool records = queue_.is_recording() || queue_.is_captured();
        if (const auto found = std::ranges::find(plans_, key, &Plan::key); found != plans_.end()) {
            plans_.splice(plans_.begin(), plans_, found);
        } else {
            const Relaxed relaxed;
            if (!records) make_room();
            std::list<Plan> made(1);
            prepare(made.front(), key);
            plans_.splice(plans_.begin(), made);
        }
        plans_.front().is_recorded |= records;
        return plans_.front();
    }

    static void prepare(Plan& plan, const Key& key) {
        const auto& [type, shape, count, interleaves] = key;
        std::vector<long long> lengths(shape.begin(), shape.end());
        long long* stored = interleaves ? lengths.data() : nullptr;
        size_t bytes = 0;
        CUDA(cufftCreate)(plan.handle.out());
        CUDA(cufftSetAutoAllocation)(plan.handle, 0);
        CUDA(cufftMakePlanMany64)(plan.handle, shape.rank(), lengths.data(), stored, count, 1, stored, count, 1, type,
                                  count, &bytes);
        plan.key = key;
        plan.workspace_bytes = static_cast<int64_t>(bytes);
    }

    void make_room() {
        if (std::ranges::count(plans_, false, &Plan::is_recorded) < std::ptrdiff_t{most_fft_plans}) return;
        queue_.synchronize();
        plans_.erase(std::next(std::ranges::find(plans_.rbegin(), plans_.rend(), false, &Plan::is_recorded)).base());
    }

    CudaQueue& queue_;
    std::list<Plan> plans_;  // The last used comes first.
};

}  // namespace

std::unique_ptr<Extension> make_fft(Queue& queue) { return std::make_unique<CudaFft>(static_cast<CudaQueue&>(queue)); }

}  // namespace culvert::cuda
