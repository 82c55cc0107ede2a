// Whether two views share a byte. Counting up from the first byte of one and down from the last of the other, they do
// if some multiples of their strides add up to the distance between those two bytes.
#include <cstdlib>
#include <numeric>

#include "view/view.hpp"

namespace culvert {
namespace {

class StrideSums {
public:
    void add(const View& view) {
        slack_ += size_of(view.type) - 1;
        for (int axis = 0; axis < view.rank(); ++axis) {
            const int64_t stride = std::abs(view.strides[axis]) * size_of(view.type);
            if (view.shape[axis] == 1 || stride == 0) continue;
            int place = 0;
            while (terms_[place].stride > stride) ++place;
            if (terms_[place].stride != stride) {
                for (int i = count_++; i > place; --i) terms_[i] = terms_[i - 1];
                terms_[place] = {stride, 0};
            }
            terms_[place].most += view.shape[axis] - 1;
        }
    }

    /// Whether the terms from `first` on can add up to a distance, give or take the sizes of the elements.
    bool reach(int64_t distance, int first = 0) {
        if (first == count_) return distance <= slack_;
        if (--patience_ < 0) return true;
        int64_t divisor = terms_[first].stride;
        int64_t rest = slack_;
        for (int i = first + 1; i < count_; ++i) {
            divisor = std::gcd(divisor, terms_[i].stride);
            rest += terms_[i].stride * terms_[i].most;
        }
        if (distance % divisor > slack_) return false;
        const auto [stride, most] = terms_[first];
        for (int64_t times = std::min(most, distance / stride); times >= 0 && distance - times * stride <= rest;
             --times) {
            if (reach(distance - times * stride, first + 1)) return true;
        }
        return false;
    }

private:
    struct Term {
        int64_t stride;  // In bytes, falling from one term to the next.
        int64_t most;
    };

    std::array<Term, 2 * max_rank + 1> terms_{};
    int count_ = 0;
    int64_t slack_ = 0;
    int patience_ = 100000;
};

}  // namespace

bool View::overlaps(const View& other) const {
    if (buffer == nullptr || other.buffer == nullptr) return false;
    if (buffer != other.buffer && buffer->memory != Memory::borrowed && other.buffer->memory != Memory::borrowed)
        return false;
    const ByteRange a = addresses_of(*buffer, range());
    const ByteRange b = addresses_of(*other.buffer, other.range());
    if (std::max(a.begin, b.begin) >= std::min(a.end, b.end)) return false;
    StrideSums sums;
    sums.add(*this);
    sums.add(other);
    return sums.reach(b.end - 1 - a.begin);
}

}  // namespace culvert
