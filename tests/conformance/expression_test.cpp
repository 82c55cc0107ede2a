// What comparing with NumPy cannot show: when expressions run, what they hold, and how values print.
#include "harness.hpp"

namespace {

class Expressions : public OnDevice {
protected:
    culvert_array apply(culvert_function function, const std::vector<culvert_scalar>& operands) {
        return get(culvert_kernel_apply, stream, function, operands.data(), operands.size());
    }

    culvert_array twice(culvert_array x) {
        return apply(CULVERT_FUNCTION_MULTIPLY, {culvert_on_device(x), culvert_integer(2)});
    }

    Numbers values(culvert_array x) { return read(get(culvert_kernel_evaluate, stream, x)); }
    std::string text(culvert_array x) { return get(culvert_kernel_format, stream, x); }

    testing::AssertionResult is_stale(culvert_array expression) {
        culvert_array y = nullptr;
        return failed(culvert_kernel_evaluate(stream, expression, &y), CULVERT_INVALID_ARGUMENT, "written since");
    }
};
ALSO_ON_OPENCL(Expressions);

TEST_P(Expressions, one_is_refused_once_its_array_has_been_written) {
    culvert_array x = place(CULVERT_FLOAT32, {2}, {1, 2});
    culvert_stream other = get(culvert_stream_create, context, nullptr);
    const std::array<float, 2> host{5, 6};
    const std::vector<std::function<culvert_status()>> writes{
        [&] { return culvert_array_fill(stream, culvert_real(3), x); },
        [&] { return culvert_array_fill(other, culvert_real(4), get(culvert_array_index, x, 0, -1)); },
        [&] { return culvert_array_upload(stream, CULVERT_FLOAT32, host.data(), sizeof host, x); },
        [&] { return culvert_kernel_assign(stream, culvert_on_device(twice(x)), x); },
    };
    for (const auto& write : writes) {
        culvert_array before = twice(x);
        ok(write());
        EXPECT_TRUE(is_stale(before));
        EXPECT_TRUE(is_stale(twice(before)));
    }
    EXPECT_EQ(values(twice(x)), (Numbers{20, 24}));
}

TEST_P(Expressions, a_write_to_other_rows_leaves_one_sound) {
    culvert_array x = place(CULVERT_FLOAT32, {2, 2}, {1, 2, 3, 4});
    culvert_array first = twice(get(culvert_array_index, x, 0, 0));
    ok(culvert_kernel_assign(stream, culvert_on_device(first), get(culvert_array_index, x, 0, 1)));
    EXPECT_EQ(values(first), (Numbers{2, 4}));
    EXPECT_EQ(read(x), (Numbers{1, 2, 2, 4}));
}

TEST_P(Expressions, one_outlives_its_arrays) {
    culvert_array x = create(CULVERT_INT32, {3});
    ok(culvert_array_fill(stream, culvert_integer(7), x));
    culvert_array expression = twice(x);
    ok(culvert_array_close(x));
    ok(culvert_array_fill(stream, culvert_integer(1), create(CULVERT_INT32, {3})));
    EXPECT_EQ(values(expression), (Numbers{14, 14, 14}));
}

TEST_P(Expressions, building_one_makes_no_array_and_it_cannot_be_written) {
    culvert_array x = place(CULVERT_FLOAT32, {2}, {1, 2});
    const int64_t arrays = get(culvert_context_count, context, CULVERT_KIND_ARRAY);
    culvert_array expression = twice(twice(x));
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_ARRAY), arrays);
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_EXPRESSION), 2);
    EXPECT_FAILS(culvert_kernel_assign(stream, culvert_real(0), expression), CULVERT_INVALID_HANDLE, "expression");
}

TEST_P(Expressions, one_that_is_used_again_and_again_does_not_grow_without_bound) {
    culvert_array x = place(CULVERT_FLOAT32, {1}, {1});
    for (int i = 0; i < 100; ++i) x = apply(CULVERT_FUNCTION_ADD, {culvert_on_device(x), culvert_on_device(x)});
    EXPECT_EQ(values(x), Numbers{0x1p100L});
}

TEST_P(Expressions, a_tied_view_closes_with_its_scope_unless_it_is_kept) {
    culvert_array x = place(CULVERT_FLOAT32, {2}, {1, 2});
    culvert_context scope = get(culvert_context_open_scope, stream);
    culvert_array passing = get(culvert_array_index, x, 0, 0);
    culvert_array kept = get(culvert_array_index, x, 0, 1);
    ok(culvert_context_tie(scope, passing));
    ok(culvert_context_tie(scope, kept));
    ok(culvert_context_keep(scope, kept));
    ok(culvert_context_close(scope));
    EXPECT_FALSE(culvert_is_open(passing));
    EXPECT_EQ(read(kept), Numbers{2});
}

TEST_P(Expressions, values_print_as_in_numpy) {
    EXPECT_EQ(text(place(CULVERT_INT32, {2, 2}, {1, -20, 300, 4}, Placement::column_major)), "[[  1 -20]\n [300   4]]");
    EXPECT_EQ(text(twice(place(CULVERT_FLOAT32, {3}, {0.25, NAN, -INFINITY}))), "[ 0.5  nan -inf]");
    EXPECT_EQ(text(create(CULVERT_INT8, {0, 3})), "[]");
    Numbers many(2000);
    many.back() = 9;
    EXPECT_EQ(text(place(CULVERT_UINT8, {2000}, many)), "[0 0 0 ... 0 0 9]");
}

class RecordedExpressions : public Expressions {};
ON_EVERY_DEVICE(RecordedExpressions);

TEST_P(RecordedExpressions, a_replay_reads_the_values_of_its_time_and_counts_as_a_write) {
    culvert_array x = place(CULVERT_FLOAT32, {2}, {1, 2});
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_kernel_assign(stream, culvert_on_device(twice(x)), x));
    culvert_array before = twice(x);
    ok(culvert_kernel_assign(stream, culvert_real(0), get(culvert_array_index, x, 0, 0)));
    EXPECT_TRUE(is_stale(before));
    culvert_graph graph = get(culvert_graph_end, stream);

    culvert_array outside = twice(x);
    for (int i = 0; i < 2; ++i) ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(x), (Numbers{0, 8}));
    EXPECT_TRUE(is_stale(outside));
}

}  // namespace
