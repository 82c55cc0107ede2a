#include "layers.hpp"

namespace {

class Dnn : public Layers {
protected:
    template <class F>
    void for_many_layers(int cases, F visit) {
        for (int kind = 0; kind < kinds; ++kind) {
            for (int i = 0; i < (kind == 0 ? 3 : 1) * cases && !HasFailure(); ++i) {
                const Layer layer = any_layer(kind);
                SCOPED_TRACE(testing::Message() << "layer " << kind << " case " << i << " of "
                                                << testing::PrintToString(layer.inputs[0].shape));
                visit(layer);
            }
        }
    }

    // The output and then each gradient, half of the time in given arrays.
    std::vector<Numbers> both_passes(culvert_type type, const Layer& layer, const Tensor& dy) {
        const Arrays inputs = put_inputs(type, layer);
        const bool given = below(2) == 0;
        culvert_array y = given ? put(type, dy) : nullptr;
        ok(layer.forward(inputs, y));
        EXPECT_EQ(shape_of(y), dy.shape);
        Arrays gradients = given ? put_inputs(type, layer) : Arrays(inputs.size());
        ok(layer.backward(inputs, y, put(type, dy), gradients));
        std::vector<Numbers> results{values_of(y)};
        for (culvert_array gradient : gradients) results.push_back(values_of(gradient));
        return results;
    }

    // Of the loss whose gradient by the output is dy, along a direction in one input.
    static long double slope(const Layer& layer, const Tensor& dy, size_t input, const Tensor& direction) {
        constexpr long double step = 1e-7L;
        long double difference = 0;
        for (const int sign : {1, -1}) {
            Tensors moved = layer.inputs;
            for (size_t e = 0; e < direction.values.size(); ++e)
                moved[input].values[e] += sign * step * direction.values[e];
            difference += sign * std::inner_product(dy.values.begin(), dy.values.end(),
                                                    layer.reference(moved).values.begin(), 0.0L);
        }
        return difference / (2 * step);
    }

    static std::vector<bool> nans(const Numbers& values) {
        std::vector<bool> marks;
        for (const Number& value : values) marks.push_back(std::isnan(value.real()));
        return marks;
    }

    culvert_array floats(const Extents& shape) { return place(CULVERT_FLOAT32, shape, tensor(shape).numbers()); }

    culvert_array made = nullptr;
};
ON_EVERY_DEVICE(Dnn);

TEST_P(Dnn, forward_passes_match_the_reference_and_backward_passes_finite_differences) {
    for_many_layers(24, [&](const Layer& layer) {
        const culvert_type type = below(3) == 0 ? CULVERT_FLOAT64 : CULVERT_FLOAT32;
        const Tensor expected = layer.reference(layer.inputs);
        const Tensor dy = tensor(expected.shape);
        const std::vector<Numbers> results = both_passes(type, layer, dy);
        EXPECT_TRUE(close_to(results[0], expected.numbers(), 64 * epsilon(type)));
        for (size_t input = 0; input < layer.inputs.size(); ++input) {
            const Numbers& gradient = results[input + 1];
            for (int i = 0; i < 2; ++i) {
                const Tensor direction = tensor(layer.inputs[input].shape);
                const Number along =
                    std::inner_product(gradient.begin(), gradient.end(), direction.values.begin(), Number(0));
                EXPECT_NEAR(along.real(), slope(layer, dy, input, direction),
                            (1e-9 + 32 * epsilon(type)) * (1 + length(gradient)))
                    << "input " << input;
            }
        }
    });
}

TEST_P(Dnn, sixteen_bit_layers_agree_with_float32) {
    for_many_layers(6, [&](Layer layer) {
        // Values that both types hold, so that only the results are rounded.
        const auto coarsen = [](Tensor& values) {
            for (long double& value : values.values) value = std::round(value * 64) / 64;
        };
        std::ranges::for_each(layer.inputs, coarsen);
        Tensor dy = tensor(layer.reference(layer.inputs).shape);
        coarsen(dy);
        const bool brain = below(2) == 0;
        const std::vector<Numbers> expected = both_passes(CULVERT_FLOAT32, layer, dy);
        const std::vector<Numbers> results = both_passes(brain ? CULVERT_BFLOAT16 : CULVERT_FLOAT16, layer, dy);
        for (size_t i = 0; i < results.size(); ++i)
            EXPECT_TRUE(close_to(results[i], expected[i], brain ? 0x1p-5 : 0x1p-8)) << "result " << i;
    });
}

TEST_P(Dnn, nan_reaches_just_the_outputs_that_depend_on_it) {
    for_many_layers(12, [&](Layer layer) {
        auto& values = layer.inputs[0].values;
        values[below(static_cast<int32_t>(values.size()))] = NAN;
        culvert_array y = nullptr;
        ok(layer.forward(put_inputs(CULVERT_FLOAT32, layer), y));
        EXPECT_EQ(nans(read(y)), nans(layer.reference(layer.inputs).numbers()));
    });
}

TEST_P(Dnn, nan_spreads_backwards_as_it_does_on_the_cpu) {
    if (on_cpu()) GTEST_SKIP() << "this is the CPU";
    culvert_context host = get(culvert_context_open, get(culvert_device_find, "cpu"));
    for_many_layers(12, [&](const Layer& layer) {
        Tensor dy = tensor(layer.reference(layer.inputs).shape);
        dy.values[below(static_cast<int32_t>(dy.values.size()))] = NAN;
        const std::vector<Numbers> here = both_passes(CULVERT_FLOAT32, layer, dy);
        culvert_stream own = std::exchange(stream, get(culvert_context_stream, host));
        const std::vector<Numbers> there = both_passes(CULVERT_FLOAT32, layer, dy);
        stream = own;
        for (size_t i = 1; i < here.size(); ++i) EXPECT_EQ(nans(here[i]), nans(there[i])) << "result " << i;
    });
    ok(culvert_context_close(host));
}

TEST_P(Dnn, gradients_may_be_left_out_or_overwrite_their_inputs) {
    for_many_layers(4, [&](const Layer& layer) {
        const Tensor dy = tensor(layer.reference(layer.inputs).shape);
        const std::vector<Numbers> expected = both_passes(CULVERT_FLOAT32, layer, dy);
        const Arrays inputs = put_inputs(CULVERT_FLOAT32, layer);
        culvert_array y = nullptr;
        ok(layer.forward(inputs, y));
        Arrays gradients = inputs;
        if (gradients.size() > 1) gradients[below(3)] = nullptr;
        ok(layer.backward(inputs, y, put(CULVERT_FLOAT32, dy), gradients));
        for (size_t i = 0; i < inputs.size(); ++i) {
            EXPECT_TRUE(
                close_to(read(inputs[i]), gradients[i] != nullptr ? expected[i + 1] : layer.inputs[i].numbers(), 1e-5))
                << "input " << i;
        }
    });
}

TEST_P(Dnn, a_recorded_training_step_reads_its_inputs_at_each_replay) {
    for (int kind = 0; kind < 6; ++kind) {
        Layer layer = any_layer(kind);
        const Arrays inputs = put_inputs(CULVERT_FLOAT32, layer);
        const Tensor dy = tensor(layer.reference(layer.inputs).shape);
        culvert_array above = put(CULVERT_FLOAT32, dy);
        culvert_array y = nullptr;
        Arrays gradients(inputs.size());
        ok(culvert_graph_begin(stream, nullptr));
        ok(layer.forward(inputs, y));
        ok(layer.backward(inputs, y, above, gradients));
        culvert_graph graph = get(culvert_graph_end, stream);
        for (int replay = 0; replay < 2; ++replay) {
            layer.inputs[0] = tensor(layer.inputs[0].shape);
            ok(culvert_array_copy(stream, put(CULVERT_FLOAT32, layer.inputs[0]), inputs[0]));
            ok(culvert_graph_replay(stream, graph));
            const std::vector<Numbers> expected = both_passes(CULVERT_FLOAT32, layer, dy);
            EXPECT_TRUE(close_to(read(y), expected[0], 1e-5)) << kind;
            EXPECT_TRUE(close_to(read(gradients.back()), expected.back(), 1e-5)) << kind;
        }
    }
}

TEST_P(Dnn, training_moves_the_running_statistics_also_in_a_graph) {
    culvert_array x = place(CULVERT_FLOAT32, {2, 1, 2}, {1, 3, 5, 7});
    culvert_array one = ones(CULVERT_FLOAT32, 1);
    culvert_array running_mean = place(CULVERT_FLOAT32, {1}, {0});
    culvert_array running_variance = ones(CULVERT_FLOAT32, 1);
    const Options half{};
    ok(culvert_options_set_real(half, CULVERT_OPTION_MOMENTUM, 0.5));
    std::array<culvert_array, 2> found{};
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_dnn_batch_norm_training(stream, x, one, one, half, running_mean, running_variance, &made, &found[0],
                                       &found[1]));
    culvert_graph graph = get(culvert_graph_end, stream);
    for (int replay = 0; replay < 2; ++replay) ok(culvert_graph_replay(stream, graph));
    EXPECT_TRUE(close_to({read(found[0])[0], read(found[1])[0], read(running_mean)[0], read(running_variance)[0]},
                         {4, 5, 3, 5.25}, 1e-6));
}

TEST_P(Dnn, a_new_tensor_lies_as_its_input_does_and_a_batch_may_be_empty_or_huge) {
    const std::array<int64_t, 4> to_nchw{0, 3, 1, 2};
    culvert_array x = get(culvert_array_transpose, floats({2, 5, 5, 3}), to_nchw.data(), 4);
    culvert_array weights = floats({4, 3, 2, 2});
    EXPECT_EQ(get(culvert_array_stride, get(culvert_dnn_convolution, stream, x, weights, nullptr, nullptr), 1), 1);

    culvert_array none = get(culvert_array_slice, x, 0, 0, 0, 1);
    culvert_array y = get(culvert_dnn_convolution, stream, none, weights, nullptr, nullptr);
    EXPECT_EQ(shape_of(y), (Extents{0, 4, 4, 4}));
    ok(culvert_dnn_convolution_backward_into(stream, none, weights, y, nullptr, nullptr, weights, nullptr));
    EXPECT_EQ(read(weights), Numbers(48, 0));
    EXPECT_EQ(shape_of(get(culvert_dnn_softmax, stream,
                           get(culvert_dnn_linear, stream, y, floats({3, 64}), nullptr, nullptr), 1)),
              (Extents{0, 3}));

    culvert_array many = create(CULVERT_FLOAT32, {1'000'000, 2, 2});
    culvert_array two = ones(CULVERT_FLOAT32, 2);
    ok(culvert_array_fill(stream, culvert_real(3), many));
    ok(culvert_dnn_convolution_into(stream, many, place(CULVERT_FLOAT32, {2, 2, 1}, Numbers(4, 1)), two, nullptr,
                                    many));
    ok(culvert_dnn_batch_norm_training_into(stream, many, two, two, nullptr, nullptr, nullptr, many,
                                            ones(CULVERT_FLOAT32, 2), ones(CULVERT_FLOAT32, 2)));
    ok(culvert_dnn_softmax_into(stream, many, 1, many));
    EXPECT_EQ(read(get(culvert_array_index, many, 0, 999'999)), Numbers(4, 0.5));
}

TEST_P(Dnn, softmax_survives_huge_and_masked_inputs) {
    culvert_array x = place(CULVERT_FLOAT32, {3}, {1000, -INFINITY, 800});
    EXPECT_EQ(read(get(culvert_dnn_softmax, stream, x, 0)), (Numbers{1, 0, 0}));
    EXPECT_EQ(read(get(culvert_dnn_log_softmax, stream, x, 0)), (Numbers{0, -INFINITY, -200}));
}

TEST_P(Dnn, the_first_of_equal_maxima_takes_the_gradient) {
    const int64_t window = 2;
    EXPECT_EQ(read(get(culvert_dnn_pooling_backward, stream, CULVERT_POOLING_MAX,
                       place(CULVERT_FLOAT32, {1, 1, 2, 2}, {1, 4, 4, 4}), &window, 1,
                       place(CULVERT_FLOAT32, {1, 1, 1, 1}, {7}), nullptr)),
              (Numbers{0, 7, 0, 0}));
}

TEST_P(Dnn, an_algorithm_runs_when_it_is_asked_for_or_says_that_it_does_not_fit) {
    const Tensors in{tensor({2, 8, 12, 12}), tensor({8, 8, 3, 3}), tensor({8})};
    const Tensor expected = reference::convolution(in[0], in[1], in[2], {{3, 3}, {1, 1}, {0, 0}, {1, 1}}, 1);
    for (culvert_algorithm algorithm = CULVERT_ALGORITHM_GEMM; algorithm <= CULVERT_ALGORITHM_DIRECT; ++algorithm) {
        SCOPED_TRACE(algorithm);
        const Options options{{CULVERT_OPTION_ALGORITHM, algorithm}};
        culvert_array x = put(CULVERT_FLOAT32, in[0]);
        culvert_array weights = put(CULVERT_FLOAT32, in[1]);
        const culvert_status status =
            culvert_dnn_convolution(stream, x, weights, put(CULVERT_FLOAT32, in[2]), options, &made);
        if (algorithm != CULVERT_ALGORITHM_GEMM && on_cpu() != (algorithm == CULVERT_ALGORITHM_DIRECT)) {
            EXPECT_FAILS(status, CULVERT_UNSUPPORTED,
                         "algorithm for the forward pass of a float32 convolution of 2×8×12×12");
            continue;
        }
        ok(status);
        EXPECT_TRUE(close_to(read(made), expected.numbers(), 1e-5));
        ok(culvert_dnn_convolution_backward_into(stream, x, weights, made, options, x, weights, nullptr));
        for (culvert_pass pass = CULVERT_PASS_FORWARD; pass <= CULVERT_PASS_BACKWARD_WEIGHTS; ++pass) {
            EXPECT_EQ(get(culvert_dnn_last_algorithm, pass), algorithm);
            EXPECT_STRNE(get(culvert_dnn_last_algorithm_name, pass), "");
        }
    }
    const Options strided{{CULVERT_OPTION_ALGORITHM, CULVERT_ALGORITHM_FFT}, {CULVERT_OPTION_STRIDE, 3}};
    EXPECT_FAILS(culvert_dnn_convolution(stream, floats({1, 1, 9, 9}), floats({1, 1, 3, 3}), nullptr, strided, &made),
                 CULVERT_UNSUPPORTED, "no FFT algorithm");
}

TEST_P(Dnn, a_large_batch_with_few_channels_agrees_with_the_matrix_product) {
    if (on_cpu()) GTEST_SKIP() << "only cuda has a kernel of its own for this";
    struct Case {
        Extents x;
        Extents weights;
        int64_t stride;
        int64_t padding;
        int64_t dilation;
    };
    const std::array<Case, 6> cases{{
        {{59, 1, 28, 28}, {20, 1, 5, 5}, 1, 0, 1},
        {{7, 3, 131, 150}, {26, 3, 7, 3}, 2, 3, 1},
        {{3, 4, 110, 101}, {1, 4, 11, 11}, 1, 5, 1},
        {{5, 2, 80, 90}, {7, 2, 2, 3}, 1, 9, 4},
        {{1, 3, 100003}, {10, 3, 4}, 3, 2, 2},
        {{33001, 2, 1, 1}, {49, 2, 1, 1}, 1, 0, 1},
    }};
    for (size_t i = 0; i < cases.size(); ++i) {
        SCOPED_TRACE(i);
        const Case& c = cases.at(i);
        Tensor input = tensor(c.x);
        input.values[below(static_cast<int32_t>(input.values.size()))] = NAN;
        culvert_array x = place(CULVERT_FLOAT32, c.x, input.numbers());
        culvert_array weights = floats(c.weights);
        culvert_array bias = i % 3 == 2 ? nullptr : floats({c.weights[0]});
        const auto run = [&](culvert_algorithm asked, culvert_algorithm used) {
            const Options options{{CULVERT_OPTION_ALGORITHM, asked},
                                  {CULVERT_OPTION_STRIDE, c.stride},
                                  {CULVERT_OPTION_PADDING, c.padding},
                                  {CULVERT_OPTION_DILATION, c.dilation}};
            ok(culvert_dnn_convolution(stream, x, weights, bias, options, &made));
            EXPECT_EQ(get(culvert_dnn_last_algorithm, CULVERT_PASS_FORWARD), used);
            // A NaN becomes a number far from any other, so that it is compared too.
            Numbers values = read(made);
            std::ranges::replace_if(values, [](const Number& value) { return std::isnan(value.real()); }, -100);
            return values;
        };
        EXPECT_TRUE(close_to(run(CULVERT_ALGORITHM_AUTO, CULVERT_ALGORITHM_DIRECT),
                             run(CULVERT_ALGORITHM_GEMM, CULVERT_ALGORITHM_GEMM), 1e-5));
    }
}

TEST_P(Dnn, a_workspace_keeps_within_the_budget) {
    culvert_array x = floats({8, 16, 20, 20});
    culvert_array weights = floats({16, 16, 5, 5});
    const Numbers expected = read(get(culvert_dnn_convolution, stream, x, weights, nullptr, nullptr));
    ok(culvert_context_set_memory_budget(context, 1));
    EXPECT_TRUE(close_to(read(get(culvert_dnn_convolution, stream, x, weights, nullptr, nullptr)), expected, 1e-5));
    EXPECT_FAILS(culvert_dnn_convolution(stream, x, weights, nullptr,
                                         Options{{CULVERT_OPTION_ALGORITHM, CULVERT_ALGORITHM_FFT}}, &made),
                 on_cpu() ? CULVERT_UNSUPPORTED : CULVERT_OVER_BUDGET, "FFT");
}

TEST_P(Dnn, tf32_is_used_only_on_request_and_deterministic_gradients_repeat) {
    const Extents shape{16, 64, 16, 16};
    culvert_array x = place(CULVERT_FLOAT32, shape, Numbers(16 * 64 * 256, 1 + 0x1p-13L));
    culvert_array weights = place(CULVERT_FLOAT32, {64, 64, 3, 3}, Numbers(64 * 64 * 9, 1));
    EXPECT_EQ(read(get(culvert_dnn_convolution, stream, x, weights, nullptr, nullptr))[0],
              Number(576 * (1 + 0x1p-13L)));
    const bool has_tf32 = get(culvert_device_integer, device, CULVERT_DEVICE_CAPABILITY_MAJOR) >= 8;
    const Options tf32{{CULVERT_OPTION_TF32, 1}};
    EXPECT_EQ(read(get(culvert_dnn_convolution, stream, x, weights, nullptr, static_cast<culvert_options>(tf32)))[0],
              Number(has_tf32 ? 576 : 576 * (1 + 0x1p-13L)));

    x = floats(shape);
    culvert_array dy = floats({16, 64, 14, 14});
    std::array<Numbers, 2> runs;
    for (Numbers& run : runs) {
        ok(culvert_dnn_convolution_backward_into(stream, x, weights, dy, Options{{CULVERT_OPTION_DETERMINISTIC, 1}},
                                                 nullptr, weights, nullptr));
        run = read(weights);
    }
    EXPECT_TRUE(runs[0] == runs[1]);
}

TEST_P(Dnn, bad_shapes_are_refused_with_the_cause) {
    const auto invalid = CULVERT_INVALID_ARGUMENT;
    culvert_array x = floats({1, 4, 5, 5});
    culvert_array weights = floats({6, 4, 3, 3});
    const auto convolve = [&](culvert_array filter, const Options& options) {
        return culvert_dnn_convolution(stream, x, filter, nullptr, options, &made);
    };
    EXPECT_FAILS(convolve(floats({6, 3, 3, 3}), {}), invalid, "x has 4 channels but the weights take 3");
    EXPECT_FAILS(convolve(floats({6, 1, 3, 3}), {{CULVERT_OPTION_GROUPS, 4}}), invalid,
                 "6 output channels do not fall into 4 groups");
    EXPECT_FAILS(convolve(weights, {{CULVERT_OPTION_GROUPS, 2}}), invalid, "4 in each of 2 groups");
    EXPECT_FAILS(convolve(weights, {{CULVERT_OPTION_DILATION, 3}}), invalid,
                 "filter spans 7 along spatial axis 0, which is larger than the padded input's 5");
    EXPECT_FAILS(convolve(weights, {{CULVERT_OPTION_STRIDE, 0}}), invalid, "the stride is 0");
    EXPECT_FAILS(convolve(weights, {{CULVERT_OPTION_PADDING, 1 << 20}}), CULVERT_UNSUPPORTED, "the output has shape");
    EXPECT_FAILS(convolve(floats({6, 4, 3}), {}), invalid, "as many axes");
    EXPECT_FAILS(convolve(create(CULVERT_FLOAT64, {6, 4, 3, 3}), {}), invalid, "types must match");
    EXPECT_FAILS(culvert_dnn_convolution(stream, x, weights, floats({4}), nullptr, &made), invalid, "bias has shape 4");
    EXPECT_FAILS(culvert_dnn_convolution_into(stream, x, weights, nullptr, nullptr, x), invalid,
                 "must have shape 1×6×3×3");
    EXPECT_FAILS(culvert_dnn_convolution_backward_into(stream, x, weights, x, nullptr, x, nullptr, nullptr), invalid,
                 "dy has shape");

    const Extents window{2, 2, 2};
    EXPECT_FAILS(culvert_dnn_pooling(stream, CULVERT_POOLING_MAX, x, window.data(), 2,
                                     Options{{CULVERT_OPTION_PADDING, 2}}, &made),
                 invalid, "padding must be narrower");
    EXPECT_FAILS(culvert_dnn_pooling(stream, CULVERT_POOLING_MAX, x, window.data(), 3, nullptr, &made), invalid,
                 "3 values but x has 2 spatial axes");
    EXPECT_FAILS(culvert_dnn_pooling(stream, 3, x, window.data(), 2, nullptr, &made), invalid, "names no pooling");
    EXPECT_FAILS(culvert_dnn_linear(stream, x, floats({2, 99}), nullptr, nullptr, &made), invalid,
                 "100 values for each item, but the weights take 99");
    EXPECT_FAILS(culvert_dnn_activation(stream, CULVERT_ACTIVATION_RELU, ones(CULVERT_INT32, 1), nullptr, &made),
                 invalid, "x is int32");
    EXPECT_FAILS(culvert_dnn_activation(stream, CULVERT_ACTIVATION_RELU, x, Options{{CULVERT_OPTION_ALPHA, 1}}, &made),
                 invalid, "no option");
    EXPECT_FAILS(culvert_dnn_softmax(stream, x, 4, &made), invalid, "no axis 4");
    EXPECT_FAILS(culvert_dnn_lrn(stream, x, 0, nullptr, &made), invalid, "size is 0");
    culvert_array four = floats({4});
    EXPECT_FAILS(culvert_dnn_batch_norm(stream, x, four, four, floats({5}), four, nullptr, &made), invalid,
                 "mean has shape 5");
    EXPECT_FAILS(culvert_dnn_batch_norm_training(stream, floats({1, 4}), four, four, nullptr, nullptr, nullptr, &made,
                                                 &made, &made),
                 invalid, "at least two values");
    EXPECT_EQ(made, nullptr);

    const Extents huge{1 << 16, 1 << 16, 1};
    Extents shape(3);
    EXPECT_FAILS(culvert_dnn_pooling_shape(huge.data(), 3, window.data(), 1, nullptr, shape.data(), 3),
                 CULVERT_UNSUPPORTED, "past the limit of 2147483647");
    EXPECT_FAILS(culvert_dnn_linear_shape(window.data(), 2, window.data(), 2, shape.data(), 1), invalid, "room for 1");
}

}  // namespace
