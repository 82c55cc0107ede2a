#include "solver/multigrid/aggregation.hpp"

#include "primitives/scan.hpp"
#include "solver/multigrid/aggregation_jobs.hpp"
#include "solver/operators/passes.hpp"

namespace culvert::solver::multigrid {

Aggregates aggregate(Operation& op, const sparse::Csr& graph, const View& takes_part, double share) {
    const int64_t nodes = graph.rows();
    const Block heaviest = op.allocate(Type::float64, {nodes});
    const Block links = op.allocate(Type::int32, {graph.entries()});
    const Block words = op.allocate(Type::uint32, {2, nodes});
    auto* states = words.data<uint32_t>();
    uint32_t* nearby = states + nodes;
    run_pass(op, graph, FindHeaviest{graph.values.data<double>(), heaviest.data<double>()});
    run_pass(op, graph,
             MarkStrong{graph.as_rows<double>(), heaviest.data<double>(), takes_part.data<uint8_t>(), share,
                        links.data<Index>(), states, nearby});

    // The undecided node of the highest priority is decided in each round, and most graphs take under ten.
    CountStates::Total count{0, nodes};
    for (int rounds = std::bit_width<uint64_t>(nodes) / 3; count.undecided > 0; rounds = 1) {
        for (int round = 0; round < std::max(rounds, 2); ++round) {
            run_pass(op, graph, SpreadStates{links.data<Index>(), states, nearby, false});
            run_pass(op, graph, SpreadStates{links.data<Index>(), nearby, states, true});
        }
        count = total_of(op, nodes, CountStates{states});
    }

    Aggregates made{op.allocate(Type::int32, {nodes}), count.roots};
    primitives::scan(op, 1, nodes, NumberRoots{states, made.of_node.data<Index>()});
    // A node with no strong link follows its neighbours, and so joins them last.
    for (const View* followed : {&links, &graph.indices}) {
        JoinNeighbours join{followed->data<Index>(),    graph.values.data<double>(), heaviest.data<double>(),
                            takes_part.data<uint8_t>(), made.of_node.data<Index>(),  words.data<Index>()};
        run_pass(op, graph, join);
        join.before = std::exchange(join.after, made.of_node.data<Index>());
        run_pass(op, graph, join);
    }
    return made;
}

}  // namespace culvert::solver::multigrid
