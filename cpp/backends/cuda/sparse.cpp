#include "backends/cuda/backend.hpp"
#include "backends/cuda/queue.hpp"
#include "sparse/backend.hpp"

namespace culvert::cuda {
namespace {

struct SparseDescriptor : Owned<cusparseConstSpMatDescr_t, CUDA(cusparseDestroySpMat)> {
    explicit SparseDescriptor(const sparse::Csr& a) {
        CUDA(cusparseCreateConstCsr)(out(), a.rows(), a.columns(), a.entries(), a.offsets.data(), a.indices.data(),
                                     a.values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                     data_type(a.type()));
    }
};

struct VectorDescriptor : Owned<cusparseDnVecDescr_t, CUDA(cusparseDestroyDnVec)> {
    explicit VectorDescriptor(const View& x) {
        CUDA(cusparseCreateDnVec)(out(), x.size(), x.data(), data_type(x.type));
    }
};

class CudaSparse final : public sparse::Routines {
public:
    explicit CudaSparse(CudaQueue& queue) : queue_(queue), binding_(queue) { CUDA(cusparseCreate)(handle_.out()); }

    void multiply(const Coefficient& alpha, const sparse::Csr& a, bool transposed, const View& x,
                  const Coefficient& beta, const View& y) override {
        const SparseDescriptor matrix(a);
        const VectorDescriptor input(x);
        const VectorDescriptor output(y);
        const auto call = [&](auto routine, auto* last) {
            routine(handle(), transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
                    alpha.element.data(), matrix, input, beta.element.data(), output, data_type(a.type()),
                    CUSPARSE_SPMV_ALG_DEFAULT, last);
        };
        size_t bytes = 0;
        call(CUDA(cusparseSpMV_bufferSize), &bytes);
        call(CUDA(cusparseSpMV), queue_.allocate(static_cast<int64_t>(bytes))->address());
    }

    void to_dense(const sparse::Csr& a, const View& dense) override {
        const SparseDescriptor matrix(a);
        Owned<cusparseDnMatDescr_t, CUDA(cusparseDestroyDnMat)> output;
        CUDA(cusparseCreateDnMat)(output.out(), a.rows(), a.columns(), a.columns(), dense.data(), data_type(dense.type),
                                  CUSPARSE_ORDER_ROW);
        size_t bytes = 0;
        CUDA(cusparseSparseToDense_bufferSize)(handle(), matrix, output, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes);
        CUDA(cusparseSparseToDense)(handle(), matrix, output, CUSPARSE_SPARSETODENSE_ALG_DEFAULT,
                                    queue_.allocate(static_cast<int64_t>(bytes))->address());
    }

private:
    cusparseHandle_t handle() {
        binding_.refresh([&](CUstream stream) { CUDA(cusparseSetStream)(handle_, stream); });
        return handle_;
    }

    CudaQueue& queue_;
    Binding binding_;
    Owned<cusparseHandle_t, CUDA(cusparseDestroy)> handle_;
};

}  // namespace

std::unique_ptr<Extension> make_sparse(Queue& queue) {
    return std::make_unique<CudaSparse>(static_cast<CudaQueue&>(queue));
}

}  // namespace culvert::cuda
