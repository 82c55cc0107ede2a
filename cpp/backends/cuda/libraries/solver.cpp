#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "blas/backend.hpp"
#include "solver/backend.hpp"
#include "solver/dense_checks.hpp"

namespace culvert::cuda {
namespace {

constexpr int most_front_threads = 512;

int64_t leading(const View& a) { return blas::Matrix(a).leading; }

cublasOperation_t transposition(Type type, bool adjoint) {
    if (!adjoint) return CUBLAS_OP_N;
    return is_complex(type) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

class CudaSolver final : public solver::Routines {
public:
    explicit CudaSolver(CudaQueue& queue) : queue_(queue), binding_(queue) {}

    void potrf(const View& a, const View& failure) override {
        const cudaDataType type = data_type(a.type);
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, CUBLAS_FILL_MODE_LOWER, a.rows(), type, a.data(),
                    leading(a), type, rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXpotrf_bufferSize), sizes...); },
                        [&](auto... spaces) { call(CUDA(cusolverDnXpotrf), spaces..., failure.data<int>()); });
    }

    [[nodiscard]] Type pivot_type() const override { return Type::int64; }

    void getrf(const View& a, const View& pivots, const View& failure) override {
        const cudaDataType type = data_type(a.type);
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, a.rows(), a.columns(), type, a.data(), leading(a), rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXgetrf_bufferSize), type, sizes...); },
                        [&](auto... spaces) {
                            call(CUDA(cusolverDnXgetrf), pivots.data<int64_t>(), type, spaces..., failure.data<int>());
                        });
    }

    void getrs(const View& a, const View& pivots, bool adjoint, const View& b) override {
        const cudaDataType type = data_type(a.type);
        Session& dense = session();
        CUDA(cusolverDnXgetrs)(dense.handle, dense.parameters, transposition(a.type, adjoint), a.rows(), b.columns(),
                               type, a.data(), leading(a), pivots.data<int64_t>(), type, b.data(), leading(b),
                               dense.unread_info());
    }

    // cuSOLVER's ormqr counts its workspace, of 256 elements for each row, in 32 bits.
    [[nodiscard]] int64_t qr_block_rows() const override { return 1 << 19; }

    void geqrf(const View& a, const View& tau) override {
        const cudaDataType type = data_type(a.type);
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, a.rows(), a.columns(), type, a.data(), leading(a), type,
                    tau.data(), type, rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXgeqrf_bufferSize), sizes...); },
                        [&](auto... spaces) { call(CUDA(cusolverDnXgeqrf), spaces..., session().unread_info()); });
    }

    void unmqr(const View& a, const View& tau, bool adjoint, const View& c) override {
        const auto size = [](int64_t value) { return narrow(value, "a size for cuSOLVER's QR"); };
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, CUBLAS_SIDE_LEFT, transposition(a.type, adjoint), size(c.rows()),
                    size(c.columns()), size(a.columns()), Address(a.data()), size(leading(a)), Address(tau.data()),
                    Address(c.data()), size(leading(c)), rest...);
        };
        dispatch(a.type, [&]<class T>() {
            int elements = 0;
            call(form<T>(CUDA(cusolverDnSormqr_bufferSize), CUDA(cusolverDnDormqr_bufferSize),
                         CUDA(cusolverDnCunmqr_bufferSize), CUDA(cusolverDnZunmqr_bufferSize)),
                 &elements);
            call(
                form<T>(CUDA(cusolverDnSormqr), CUDA(cusolverDnDormqr), CUDA(cusolverDnCunmqr), CUDA(cusolverDnZunmqr)),
                Address(queue_.allocate(elements * size_of(a.type))->address()), elements, session().unread_info());
        });
    }

    void ungqr(const View& a, const View& tau) override {
        const auto size = [](int64_t value) { return narrow(value, "a size for cuSOLVER's QR"); };
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, size(a.rows()), size(a.columns()), size(a.columns()), Address(a.data()),
                    size(leading(a)), Address(tau.data()), rest...);
        };
        dispatch(a.type, [&]<class T>() {
            int elements = 0;
            call(form<T>(CUDA(cusolverDnSorgqr_bufferSize), CUDA(cusolverDnDorgqr_bufferSize),
                         CUDA(cusolverDnCungqr_bufferSize), CUDA(cusolverDnZungqr_bufferSize)),
                 &elements);
            call(
                form<T>(CUDA(cusolverDnSorgqr), CUDA(cusolverDnDorgqr), CUDA(cusolverDnCungqr), CUDA(cusolverDnZungqr)),
                Address(queue_.allocate(elements * size_of(a.type))->address()), elements, session().unread_info());
        });
    }

    void gesvd(const View& a, const View& s, const View* vectors, const View& failure) override {
        const cudaDataType type = data_type(a.type);
        const int64_t n = a.rows();
        const signed char job = vectors != nullptr ? 'A' : 'N';
        std::byte* u = vectors != nullptr ? vectors->data() : nullptr;
        std::byte* vh = vectors != nullptr ? vectors->index(2, 1).data() : nullptr;
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, job, job, n, n, type, a.data(), leading(a),
                    data_type(s.type), s.data(), type, u, n, type, vh, n, type, rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXgesvd_bufferSize), sizes...); },
                        [&](auto... spaces) { call(CUDA(cusolverDnXgesvd), spaces..., failure.data<int>()); });
    }

    // By the polar decomposition, whose work is all matrix products. It perturbs a matrix that is nearly singular.
    bool try_quick_svd(Operation& op, const View& a, const View& s, const View& vectors) override {
        const int64_t n = a.rows();
        if (n < 32 || n > 8192) return false;
        const cudaDataType type = data_type(a.type);
        const Block work = clone(op, a, Layout::column_major);
        const Block v = op.allocate(a.type, a.shape, Layout::column_major);
        double perturbation = 0;
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, CUSOLVER_EIG_MODE_VECTOR, 1, n, n, type, work.data(), n,
                    data_type(s.type), s.data(), type, vectors.data(), n, type, v.data(), n, type, rest...);
        };
        const int64_t unconverged = solver::failed_pivot(op, [&](const View& failure) {
            with_workspaces(
                [&](auto... sizes) { call(CUDA(cusolverDnXgesvdp_bufferSize), sizes...); },
                [&](auto... spaces) { call(CUDA(cusolverDnXgesvdp), spaces..., failure.data<int>(), &perturbation); });
        });
        copy(op, v.adjoint(), vectors.index(2, 1));
        return unconverged == -1 && perturbation == 0;
    }

    void heevd(const View& a, const View& values, bool vectors, const View& failure) override {
        const cudaDataType type = data_type(a.type);
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters,
                    vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, a.rows(),
                    type, a.data(), leading(a), data_type(values.type), values.data(), type, rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXsyevd_bufferSize), sizes...); },
                        [&](auto... spaces) { call(CUDA(cusolverDnXsyevd), spaces..., failure.data<int>()); });
    }

    void geev(const View& a, const View& values, const View* vectors, const View& failure) override {
        const cudaDataType type = data_type(a.type);
        const auto call = [&](auto routine, auto... rest) {
            routine(session().handle, session().parameters, CUSOLVER_EIG_MODE_NOVECTOR,
                    vectors != nullptr ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR, a.rows(), type,
                    a.data(), leading(a), data_type(values.type), values.data(), type, nullptr, a.rows(), type,
                    vectors != nullptr ? vectors->data() : nullptr, a.rows(), type, rest...);
        };
        with_workspaces([&](auto... sizes) { call(CUDA(cusolverDnXgeev_bufferSize), sizes...); },
                        [&](auto... spaces) { call(CUDA(cusolverDnXgeev), spaces..., failure.data<int>()); });
    }

    // One block keeps up with a chain of library calls until a front is a few hundred wide.
    [[nodiscard]] solver::FrontTuning front_tuning() const override {
        return {.most_small_factor_work = 1e7,
                .most_small_solve_work = 5e5,
                .multiplications_per_second = 1e12,
                .seconds_per_dependent_column = 2e-5};
    }

    void run_fronts(const solver::FrontLaunch& launch, const solver::FrontJob& job) override {
        const int step = static_cast<int>(launch.step);
        CUfunction kernel =
            queue_.cuda_device().compiler.kernel(text("fronts ", static_cast<int>(launch.type), " ", step), [&] {
                return text("#include \"backends/cuda/kernels/fronts.cuh\"\n", "using namespace culvert;\n",
                            "extern \"C\" __global__ void __launch_bounds__(", most_front_threads, ")\n",
                            "entry(const __grid_constant__ solver::FrontJob job, int32_t first) {\n",
                            "  cuda::run_fronts<", facts(launch.type).source_name, ", ", step, ">(job, first);\n",
                            "}\n");
            });
        // Many fronts fill the device by their number. A few need wide blocks.
        const int threads = std::clamp(launch.widest / 8 * 32, 32, launch.count > 1024 ? 128 : most_front_threads);
        queue_.launch(kernel, {launch.count, std::clamp<int64_t>(job.sides, 1, 65535), threads}, job, launch.first);
    }

private:
    // Made on first need: a sparse matrix with only small fronts never loads cuSOLVER.
    struct Session {
        Session() {
            CUDA(cuMemAlloc)(info.out(), sizeof(int));
            CUDA(cusolverDnCreate)(handle.out());
            CUDA(cusolverDnCreateParams)(parameters.out());
        }

        // For routines that report only a bad argument there, which their status reports too.
        [[nodiscard]] int* unread_info() const { return std::bit_cast<int*>(CUdeviceptr{info}); }

        Owned<CUdeviceptr, CUDA(cuMemFree)> info;
        Owned<cusolverDnHandle_t, CUDA(cusolverDnDestroy)> handle;
        Owned<cusolverDnParams_t, CUDA(cusolverDnDestroyParams)> parameters;
        std::vector<std::byte> host_workspace;
    };

    Session& session() {
        if (!session_) session_ = std::make_unique<Session>();
        binding_.refresh([&](CUstream stream) { CUDA(cusolverDnSetStream)(session_->handle, stream); });
        return *session_;
    }

    // measure(&device_bytes, &host_bytes), then run(device_space, device_bytes, host_space, host_bytes).
    template <class Measure, class Run>
    void with_workspaces(Measure measure, Run run) {
        size_t device_bytes = 0;
        size_t host_bytes = 0;
        measure(&device_bytes, &host_bytes);
        std::vector<std::byte>& host_space = session().host_workspace;
        if (host_bytes > 0) {
            // An earlier routine may still be using it.
            queue_.synchronize();
            host_space.resize(host_bytes);
        }
        run(queue_.allocate(static_cast<int64_t>(device_bytes))->address(), device_bytes, host_space.data(),
            host_bytes);
    }

    CudaQueue& queue_;
    Binding binding_;
    std::unique_ptr<Session> session_;
};

}  // namespace

std::unique_ptr<Extension> make_solver(Queue& queue) {
    return std::make_unique<CudaSolver>(static_cast<CudaQueue&>(queue));
}

}  // namespace culvert::cuda
