#include "operations/arrays/printing.hpp"

#include <charconv>

#include "array/transfer.hpp"

namespace culvert::operations {
namespace {

constexpr int64_t most_printed = 1000;
constexpr size_t line_width = 100;

template <class T>
std::string spelled(T value) {
    if constexpr (is_same<T, Bool>) {
        return value.byte != 0 ? "true" : "false";
    } else if constexpr (is_complex_v<T>) {
        return spelled(value.re) + (std::signbit(value.im) ? "-" : "+") + spelled(std::fabs(value.im)) + "i";
    } else {
        std::array<char, 32> room{};
        char* end = room.data() + room.size();
        if constexpr (is_half_v<T>) {
            return widen(value) == widen(value)
                       ? std::string(room.data(),
                                     std::to_chars(room.data(), end, widen(value), std::chars_format::general, 4).ptr)
                       : "nan";
        } else if constexpr (is_same<T, double>) {
            return value == value
                       ? std::string(room.data(),
                                     std::to_chars(room.data(), end, value, std::chars_format::general, 8).ptr)
                       : "nan";
        } else {
            return value == value ? std::string(room.data(), std::to_chars(room.data(), end, value).ptr) : "nan";
        }
    }
}

class Printing {
public:
    Printing(Operation& op, const Expression& x) : whole_(x.shape()), shown_(x.shape()) {
        // An array with many axes shows fewer elements at each end.
        for (edge_ = 3; whole_.product() > most_printed; --edge_) {
            for (int axis = 0; axis < whole_.rank(); ++axis) shown_[axis] = std::min(whole_[axis], 2 * edge_);
            if (shown_.product() <= 2 * most_printed || edge_ == 1) break;
        }
        const Block ends = op.allocate(x.type(), shown_);
        copy_ends(op, x, ends, 0);
        dispatch_all(x.type(), [&]<class T>() {
            for (const T value : to_host<T>(op, ends)) words_.push_back(spelled(value));
        });
        width_ = std::ranges::max(words_, {}, &std::string::size).size();
    }

    std::string run() {
        write(0);
        return out_;
    }

private:
    void copy_ends(Operation& op, const Expression& x, const View& ends, int axis) const {
        if (axis == whole_.rank()) return evaluate(op, x, ends, Author::user);
        if (shown_[axis] == whole_[axis]) return copy_ends(op, x, ends, axis + 1);
        for (const int64_t start : {int64_t{0}, whole_[axis] - edge_}) {
            const Expression end = x.viewed([&](const View& all) { return all.slice(axis, start, start + edge_); });
            copy_ends(op, end, start == 0 ? ends.slice(axis, 0, edge_) : ends.slice(axis, edge_, 2 * edge_), axis + 1);
        }
    }

    void separate(int axis) {
        const size_t below = shown_.rank() - 1 - axis;
        const size_t column = out_.size() - (out_.rfind('\n') + 1);
        out_ += below == 0 && column + width_ < line_width
                    ? " "
                    : std::string(std::max<size_t>(below, 1), '\n') + std::string(axis + 1, ' ');
    }

    void write(int axis) {
        if (axis == shown_.rank()) {
            const std::string& word = words_[next_++];
            out_ += std::string(width_ - word.size(), ' ') + word;
            return;
        }
        out_ += '[';
        for (int64_t i = 0; i < shown_[axis]; ++i) {
            if (i > 0) separate(axis);
            if (i == edge_ && shown_[axis] < whole_[axis]) {
                out_ += "...";
                separate(axis);
            }
            write(axis + 1);
        }
        out_ += ']';
    }

    Shape whole_;
    Shape shown_;
    int64_t edge_;
    std::vector<std::string> words_;
    size_t width_;
    size_t next_ = 0;
    std::string out_;
};

}  // namespace

std::string format(Stream& stream, const Operand& x) {
    stream.require_live("the printing of values");
    if (x.shape().product() == 0) return "[]";
    // A fault in the stream's other work is left for the program's own next wait.
    Stream aside = Stream::aside(stream.shared_context());
    Operation op(aside);
    x.declare(op, "x");
    x.start(op);
    return Printing(op, x.expression()).run();
}

}  // namespace culvert::operations
