#include "blas/reduction.hpp"

#include "compute/graph.hpp"
#include "compute/later.hpp"

namespace culvert::blas {

// On the CPU the call is recorded, which checks its arguments now and leaves its work for a task.
Handle reduce_later(Stream& stream, const std::function<void(Stream&, const Destination&)>& reduce, Later then) {
    if (!stream.queue().device.is_host()) {
        reduce(stream, {.later = std::move(then)});
        return 0;
    }
    stream.require_live("a result for the host");
    Stream recorder = Stream::aside(stream.shared_context());
    Block result;
    Graph::begin(recorder, {});
    reduce(recorder, {.made = &result});
    const auto graph = std::make_shared<Graph>(recorder);

    const auto element = std::make_shared<Element>();
    const auto work = [graph, result, element](Stream& side) {
        graph->replay(side);
        Operation op(side);
        download(op, op.read(result, "result"), {element->data(), result.bytes()});
    };
    const auto ticket = std::make_shared<tasks::Ticket>(std::make_shared<tasks::Task>());
    Continuation end = [ticket, element, type = result.type, then = std::move(then)](std::exception_ptr failure) {
        ticket->close();
        then(std::move(failure), to_scalar(*element, type));
    };
    const Handle handle = Object::publish(ticket, nullptr);
    if (const std::exception_ptr failure =
            failure_of([&] { continue_later(*ticket->task, stream, memory_of(*graph), work, std::move(end)); })) {
        ticket->close();
        std::rethrow_exception(failure);
    }
    return handle;
}

}  // namespace culvert::blas
