#include "kernels/forecast/DensePass.h"

#include <Eigen/Core>

namespace refrain::kernels::forecast {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXf>;
using ConstMatrix = Eigen::Map<const Eigen::MatrixXf>;
using Channels = Eigen::Array<float, channels, 1>;
using Column = Eigen::Map<Channels>;
using ConstColumn = Eigen::Map<const Channels>;

// Eigen reads memory column by column, so it sees each weight matrix transposed.

/// out += W in, for `samples` columns.
void addProduct(float* out, const float* weights, const float* in, int width, int samples) {
    Matrix(out, channels, samples).noalias() +=
        ConstMatrix(weights, width, channels).transpose() * ConstMatrix(in, width, samples);
}

/// out += W' in
void addTransposedProduct(float* out, const float* weights, const float* in, int samples) {
    Matrix(out, channels, samples).noalias() +=
        ConstMatrix(weights, channels, channels) * ConstMatrix(in, channels, samples);
}

/// The gradient of W, given that of W in.
void addWeightGradient(float* gradient, const float* ofProduct, const float* in, int width) {
    Matrix(gradient, width, channels).noalias() +=
        ConstMatrix(in, width, shardSamples) * ConstMatrix(ofProduct, channels, shardSamples).transpose();
}

void fillColumns(float (*columns)[channels], int count, const float* value) {
    for (int column = 0; column < count; ++column) {
        Column{columns[column]} = ConstColumn(value);
    }
}

void addColumns(float* sum, const float (*columns)[channels], int count) {
    for (int column = 0; column < count; ++column) {
        Column{sum} += ConstColumn(columns[column]);
    }
}

void applyTanh(float (*columns)[channels], int count) {
    Eigen::Map<Eigen::ArrayXf> values(columns[0], Eigen::Index{count} * channels);
    values = values.tanh();
}

void computeDecays(const float* parameters, Shard& shard) {
    const Channels speed = ConstColumn(parameters + offset::tau).max(float{leastTau}).inverse();
    for (int sample = 0; sample < shardSamples; ++sample) {
        if (sample > 0 && shard.elapsed[sample] == shard.elapsed[sample - 1]) {
            Column{shard.decay[sample]} = ConstColumn(shard.decay[sample - 1]);
        } else {
            // Further down lie denormal numbers, which are slow and change nothing.
            Column{shard.decay[sample]} = (speed * -shard.elapsed[sample]).max(-50.0F).exp();
        }
    }
}

void forward(const float* parameters, Shard& shard) {
    fillColumns(shard.encoding, shardSamples, parameters + offset::encoderBias);
    addProduct(shard.encoding[0], parameters + offset::encoder, shard.inputs[0], features, shardSamples);
    applyTanh(shard.encoding, shardSamples);

    fillColumns(shard.activation, shardSamples, parameters + offset::bias);
    addProduct(shard.activation[0], parameters + offset::input, shard.encoding[0], channels, shardSamples);

    computeDecays(parameters, shard);
    fillColumns(shard.state, shardRows, parameters + offset::firstState);
    for (int first = 0; first < shardSamples; first += shardRows) {
        addProduct(shard.activation[first], parameters + offset::recurrent, shard.state[first], channels, shardRows);
        applyTanh(shard.activation + first, shardRows);
        for (int sample = first; sample < first + shardRows; ++sample) {
            const ConstColumn decay(shard.decay[sample]);
            Column{shard.state[sample + shardRows]} =
                ConstColumn(shard.state[sample]) * decay + (1 - decay) * ConstColumn(shard.activation[sample]);
        }
    }
}

/// Leaves the gradient by `pre` in place of each activation.
void backThroughTime(const float* parameters, Shard& shard, float* gradient) {
    Channels bySpeed = Channels::Zero();
    for (int first = shardSamples - shardRows; first >= 0; first -= shardRows) {
        for (int sample = first; sample < first + shardRows; ++sample) {
            const ConstColumn ofNext(shard.stateGradient[sample + shardRows]);
            const ConstColumn decay(shard.decay[sample]);
            Column activation(shard.activation[sample]);
            bySpeed += ofNext * (ConstColumn(shard.state[sample]) - activation) * decay * shard.elapsed[sample];
            Column{shard.stateGradient[sample]} += ofNext * decay;
            activation = ofNext * (1 - decay) * (1 - activation.square());
        }
        addTransposedProduct(shard.stateGradient[first], parameters + offset::recurrent, shard.activation[first],
                             shardRows);
    }
    for (int channel = 0; channel < channels; ++channel) {
        const float tau = parameters[offset::tau + channel];
        gradient[offset::tau + channel] += tau > leastTau ? bySpeed[channel] / (tau * tau) : 0.0F;
    }
    addColumns(gradient + offset::firstState, shard.stateGradient, shardRows);
}

void backward(const float* parameters, Shard& shard, float* gradient) {
    backThroughTime(parameters, shard, gradient);
    addColumns(gradient + offset::bias, shard.activation, shardSamples);
    addWeightGradient(gradient + offset::recurrent, shard.activation[0], shard.state[0], channels);
    addWeightGradient(gradient + offset::input, shard.activation[0], shard.encoding[0], channels);

    const auto ofEncoding = shard.stateGradient;
    Matrix(ofEncoding[0], channels, shardSamples).setZero();
    addTransposedProduct(ofEncoding[0], parameters + offset::input, shard.activation[0], shardSamples);
    for (int sample = 0; sample < shardSamples; ++sample) {
        Column{ofEncoding[sample]} *= 1 - ConstColumn(shard.encoding[sample]).square();
    }
    addColumns(gradient + offset::encoderBias, ofEncoding, shardSamples);
    addWeightGradient(gradient + offset::encoder, ofEncoding[0], shard.inputs[0], features);
}

} // namespace

DensePass REFRAIN_DENSE_PASS() {
    return {&forward, &backward};
}

} // namespace refrain::kernels::forecast
