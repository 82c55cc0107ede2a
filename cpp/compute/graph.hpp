#pragma once

#include "handles/options.hpp"
#include "runtime/context.hpp"
#include "runtime/queue.hpp"

namespace culvert {

/// Recorded work, with all the memory that it touches.
class Graph final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_GRAPH;

    static void begin(Stream& stream, const Options& options);
    static void cancel(Stream& stream);

    /// Ends a stream's recording.
    explicit Graph(Stream& stream);

    [[nodiscard]] std::string describe() const override { return "graph"; }
    void visit_memory(const MemoryVisitor& visit) const override;
    void replay(Stream& stream) const;

private:
    Device& device_;
    std::vector<std::shared_ptr<Buffer>> buffers_;
    std::vector<Access> accesses_;
    std::unique_ptr<Replay> replay_;
    Block alarm_;  // Each replay clears it first, and then passes it on to its stream.
};

}  // namespace culvert
