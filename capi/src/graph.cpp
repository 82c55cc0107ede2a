#include "compute/graph.hpp"

#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_graph_begin(culvert_stream stream, culvert_options options) {
    return guard(library::runtime, __func__, [&] { Graph::begin(*use(stream), use(options)); });
}

culvert_status culvert_graph_end(culvert_stream stream, culvert_graph* graph) {
    return give(library::runtime, __func__, graph, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<Graph>(*on));
    });
}

culvert_status culvert_graph_cancel(culvert_stream stream) {
    return guard(library::runtime, __func__, [&] { Graph::cancel(*use(stream)); });
}

culvert_status culvert_graph_replay(culvert_stream stream, culvert_graph graph) {
    return guard(library::runtime, __func__, [&] { Pinned<Graph>(bits(graph), "graph")->replay(*use(stream)); });
}

culvert_status culvert_graph_close(culvert_graph graph) {
    return guard(library::runtime, __func__, [&] { close(*Pinned<Graph>(bits(graph), "graph"), "graph"); });
}
