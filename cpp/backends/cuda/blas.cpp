#include "backends/cuda/backend.hpp"
#include "backends/cuda/queue.hpp"
#include "blas/backend.hpp"

namespace culvert::cuda {
namespace {

using blas::Matrix;
using blas::step;

// The forms of a routine whose names differ only in the type's letter.
#define CUBLAS(T, name) \
    form<T>(CUDA(cublasS##name##_64), CUDA(cublasD##name##_64), CUDA(cublasC##name##_64), CUDA(cublasZ##name##_64))

constexpr int64_t longest_short_dot = 16384;

cublasOperation_t operation(blas::Transpose transpose) {
    if (transpose == blas::Transpose::none) return CUBLAS_OP_N;
    return transpose == blas::Transpose::plain ? CUBLAS_OP_T : CUBLAS_OP_C;
}

cublasFillMode_t fill_mode(blas::Triangle triangle) {
    return triangle == blas::Triangle::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

Address at(const View& view) { return view.data(); }

Address at(const Coefficient& coefficient) {
    return coefficient.on_device != nullptr ? at(*coefficient.on_device) : Address(coefficient.element.data());
}

class CudaBlas final : public blas::Routines {
public:
    explicit CudaBlas(CudaQueue& queue) : queue_(queue), binding_(queue) { CUDA(cublasCreate)(handle_.out()); }

    void scal(const Coefficient& alpha, const View& x) override {
        dispatch(x.type, [&]<class T>() { CUBLAS(T, scal)(handle_for(alpha), x.shape[0], at(alpha), at(x), step(x)); });
    }

    void axpy(const Coefficient& alpha, const View& x, const View& y) override {
        dispatch(x.type, [&]<class T>() {
            CUBLAS(T, axpy)(handle_for(alpha), x.shape[0], at(alpha), at(x), step(x), at(y), step(y));
        });
    }

    void dot(const View& x, const View& y, const View& result) override {
        if (x.shape[0] <= longest_short_dot) return short_dot(x, y, result);
        const auto run = [&](auto routine) {
            routine(handle_in(CUBLAS_POINTER_MODE_DEVICE), x.shape[0], at(x), step(x), at(y), step(y), at(result));
        };
        dispatch(x.type, [&]<class T>() {
            if (x.conjugated)
                return run(
                    form<T>(CUDA(cublasSdot_64), CUDA(cublasDdot_64), CUDA(cublasCdotc_64), CUDA(cublasZdotc_64)));
            run(form<T>(CUDA(cublasSdot_64), CUDA(cublasDdot_64), CUDA(cublasCdotu_64), CUDA(cublasZdotu_64)));
        });
    }

    void nrm2(const View& x, const View& result) override {
        dispatch(x.type, [&]<class T>() {
            form<T>(CUDA(cublasSnrm2_64), CUDA(cublasDnrm2_64), CUDA(cublasScnrm2_64), CUDA(cublasDznrm2_64))(
                handle_in(CUBLAS_POINTER_MODE_DEVICE), x.shape[0], at(x), step(x), at(result));
        });
    }

    void gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta, const View& y) override {
        const Matrix m(a);
        dispatch(a.type, [&]<class T>() {
            CUBLAS(T, gemv)(handle_for(alpha), operation(m.transpose), m.rows, m.columns, at(alpha), at(a), m.leading,
                            at(x), step(x), at(beta), at(y), step(y));
        });
    }

    void gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c) override {
        const Matrix left(a);
        const Matrix right(b);
        dispatch(a.type, [&]<class T>() {
            CUBLAS(T, gemm)(handle_for(alpha), operation(left.transpose), operation(right.transpose), c.rows(),
                            c.columns(), a.columns(), at(alpha), at(a), left.leading, at(b), right.leading, at(beta),
                            at(c), Matrix(c).leading);
        });
    }

    void herk(blas::Triangle triangle, double alpha, const View& a, double beta, const View& c) override {
        const Coefficient scale = Coefficient::of(real_type(a.type), alpha);
        const Coefficient keep = Coefficient::of(real_type(a.type), beta);
        dispatch(a.type, [&]<class T>() {
            form<T>(CUDA(cublasSsyrk_64), CUDA(cublasDsyrk_64), CUDA(cublasCherk_64), CUDA(cublasZherk_64))(
                handle_for(scale), fill_mode(triangle), CUBLAS_OP_N, a.rows(), a.columns(), at(scale), at(a),
                Matrix(a).leading, at(keep), at(c), Matrix(c).leading);
        });
    }

    void trsm(blas::Side side, blas::Triangle triangle, blas::Transpose transpose, const View& a,
              const View& b) override {
        const Coefficient one = Coefficient::of(a.type, 1);
        const bool left = side == blas::Side::left;
        dispatch(a.type, [&]<class T>() {
            if (left && b.columns() == 1) {
                return CUBLAS(T, trsv)(handle_for(one), fill_mode(triangle), operation(transpose), CUBLAS_DIAG_NON_UNIT,
                                       a.rows(), at(a), Matrix(a).leading, at(b), 1);
            }
            CUBLAS(T, trsm)(handle_for(one), left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, fill_mode(triangle),
                            operation(transpose), CUBLAS_DIAG_NON_UNIT, b.rows(), b.columns(), at(one), at(a),
                            Matrix(a).leading, at(b), Matrix(b).leading);
        });
    }

private:
    void short_dot(const View& x, const View& y, const View& result) {
        CUfunction& kernel = short_dots_[x.type];
        if (kernel == nullptr) {
            kernel = queue_.cuda_device().compiler.kernel(text("#include \"backends/cuda/kernels/short_dot.cuh\"\n",
                                                               "using namespace culvert;\n",
                                                               "using T = ", facts(x.type).source_name, ";\n",
                                                               "extern \"C\" __global__ void entry(int n, const T* x, "
                                                               "int64_t i, const T* y, int64_t j, bool c, T* r) {\n",
                                                               "  cuda::short_dot(n, x, i, y, j, c, r);\n", "}\n"));
        }
        const auto size = static_cast<int>(x.shape[0]);
        queue_.launch(kernel, {1, 1, std::min((size + 31) / 32 * 32, 1024)}, size, x.data(), step(x), y.data(), step(y),
                      x.conjugated, result.data());
    }

    cublasHandle_t handle_in(cublasPointerMode_t mode) {
        binding_.refresh([&](CUstream stream) {
            CUDA(cublasSetStream)(handle_, stream);
            // A graph needs a workspace of its own: the handle's will go on serving this queue while the graph runs
            // elsewhere.
            constexpr int64_t bytes = int64_t{4} << 20;
            if (queue_.is_recording()) CUDA(cublasSetWorkspace)(handle_, queue_.allocate(bytes)->address(), bytes);
        });
        if (mode != mode_) CUDA(cublasSetPointerMode)(handle_, mode);
        mode_ = mode;
        return handle_;
    }

    cublasHandle_t handle_for(const Coefficient& coefficient) {
        return handle_in(coefficient.on_device != nullptr ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    }

    CudaQueue& queue_;
    Binding binding_;
    std::map<Type, CUfunction> short_dots_;
    Owned<cublasHandle_t, CUDA(cublasDestroy)> handle_;
    cublasPointerMode_t mode_ = CUBLAS_POINTER_MODE_HOST;
};

}  // namespace

std::unique_ptr<Extension> make_blas(Queue& queue) {
    return std::make_unique<CudaBlas>(static_cast<CudaQueue&>(queue));
}

}  // namespace culvert::cuda
