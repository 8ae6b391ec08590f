#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Many short reductions in one call, each over a run of values whose length is a multiple of `kRunStep`.
namespace oddnote::dsp {

inline constexpr std::size_t kRunStep = 8;

/// Run i goes from `edges[i]` up to `edges[i + 1]`.
using Edges = std::span<const std::size_t>;

void sum_runs(std::span<const float> values, Edges edges, std::span<float> out);
void dot_runs(std::span<const float> a, std::span<const float> b, Edges edges, std::span<float> out);
void extremes_of_runs(std::span<const float> values, Edges edges, std::span<float> least,
                      std::span<float> most);

/// The weights of one row of a banded matrix, which apply to the values from `first` on.
struct Band {
  /// Pads the weights with zeros to a multiple of `kRunStep`, within a row of `columns`.
  Band(std::size_t first, std::vector<float> weights, std::size_t columns);

  std::size_t first;
  std::vector<float> weights;
};
/// out[i] = the weighted sum of `values` under `bands[i]`.
void weigh_bands(std::span<const Band> bands, std::span<const float> values, std::span<float> out);

/// out[i] is the dot product of `taps` with the samples from i * step on: a decimating filter, or a matrix
/// times a vector.
void strided_dots(std::span<const float> samples, std::span<const float> taps, std::size_t step,
                  std::span<float> out);

inline constexpr std::size_t kEnvelopeStep = 64;
/// For each step of `samples` after the first one of them: the sum of squares, the same of the first
/// difference, and the largest square.
void measure_steps(std::span<const float> samples, std::span<float> energies,
                   std::span<float> change_energies, std::span<float> peaks);

}  // namespace oddnote::dsp
