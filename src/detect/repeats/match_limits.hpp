#pragma once

namespace oddnote::detect {

inline constexpr double kJingleEdge = 1.5;  ///< seconds by which the ends of one jingle may seem to differ

/// The thresholds that decide which clips match. They were fitted with scripts/fit/clip_matches.cpp, on
/// GTZAN, ESC-10, CREMA-D and Emotify with stretched, shifted and mixed copies, and on the Philharmonia's
/// notes, TidalCycles' samples and the hits of drum machines, which must stay apart.
struct MatchLimits {
  // Bits that may differ between two landmarks. Unrelated words differ in 32 of 64, and copies in about 10.
  int context_errors = 7;  ///< of the 24 that the index holds beside the key
  int hit_errors = 16;     ///< for a hit in the index
  int pair_errors = 19;    ///< once the place is known

  // A stretch scores 1 for each pair of landmarks, and loses `miss_cost` for each loud landmark with no
  // partner.
  double miss_cost = 0.06;
  double gap_cost = 6;     ///< a stretch ends where the score has fallen this far
  double least_score = 6;  ///< of a stretch
  // Pairs count as far as they keep time, and beyond those that the same clips have when moved a little.
  double least_pairs = 14;
  double least_significance = 2.9;  ///< pairs over the root of the landmarks
  double least_timeliness = 0.66;   ///< a time stretcher keeps 0.7 or more, and takes of a phrase often less

  // What a match must cover. Shares are of the loud landmarks.
  double covered_share = 0.8;  ///< counts as all of a clip, or of the time that two have in common
  double edit_share = 0.5;     ///< must agree between two clips that span the same time
  double inside_share = 0.7;   ///< must agree, of a clip that lies inside another
  double faded_share = 0.5;    ///< is enough for that with `faded_pairs`, since cross-fades hide the ends
  double faded_pairs = 22;
  double hidden_share =
      0.3;  ///< is enough if the spectrograms agree closely, since loud neighbours hide more
  double inside_seconds = 0.75;    ///< of such a clip, unless the other lies inside it too
  double stretch_seconds = 4.5;    ///< what cross-fades leave of 6 s inside a mix
  double overlap_seconds = 3;      ///< where one clip ends as the other begins
  double overlap_share = 1.0 / 3;  ///< of the shorter clip, likewise

  // At one tempo and pitch, the spectrograms need no comparing if the stretch is this long, and either this
  // share of the common time is paired or there are this many pairs.
  double plain_seconds = 1.5;
  double plain_share = 0.7;
  double plain_pairs = 55;
  // With fewer pairs, this share of the stretch must be paired, since a synthesiser plays equal notes in
  // other tunes.
  double plain_similarity = 0.55;

  // Landmarks alone prove a variant or an overlap if this share is paired, and the pairs times their share
  // reach this.
  double sure_pairs = 110;
  double sure_share = 0.6;

  // A jingle is a stretch that this many clips hold, each amid other sound.
  int jingle_clips = 4;
  double jingle_seconds = 60;  ///< at most
  double jingle_share = 0.8;   ///< at most, of one of the two clips
  double crop_share = 0.5;     ///< the same, if they have no other time in common

  // Warped spectrograms must correlate, also once their strongest spectral shapes are removed. That takes
  // `detail_correlation`, plus `brevity` over the root of the number of frames.
  double correlation = 0.5;
  double close_correlation = 0.8;  ///< where too few landmarks agree
  double detail_correlation = 0.22;
  double plain_detail_correlation = 0.35;  ///< where no stretching can have blurred it
  double brevity = 2;
  double frames_per_shape = 7;
  double fewest_shapes = 3;
  double most_shapes = 24;

  // A single stroke, such as a cymbal, falls by this many decibels within two thirds of its time, and never
  // rises by more than a few. Drum machines play one stored stroke at many speeds.
  int stroke_fall = 5;
  double stroke_fall_rate = 4;  ///< decibels a second, which a distant engine does not reach
  int stroke_rise = 3;

  // Brief sounds. Within `loud_range` decibels of their peaks, two copies differ by at most
  // `level_difference`.
  double ripple_errors = 0.33;                ///< a share of the bits
  double ripple_errors_per_doubling = 0.018;  ///< fewer, for each doubling of the clips that the index offers
  double loud_range = 16;
  double level_difference = 4;
  double attack_pair_share = 0.55;  ///< of the loud landmarks, in all and after the attack
  // Once spectrum and envelope are flattened, what is left of a waveform is the noise of one recording.
  double flat_correlation = 0.86;
  double decay_difference = 0.1;  ///< relative
  // A codec or added noise can lower that correlation, as a drum machine's controls do. Then the plain
  // waveforms must be all but equal, or the clips must begin and end together.
  double plain_correlation = 0.995;
  double flat_correlation_with_same_ends = 0.65;
  // Added noise has this share of its energy in the first half of an attack in the second too.
  double steady_noise_share = 0.4;
  // Two recordings of a drum machine each have their own hiss. It is as loud to within this many decibels,
  // and less than this share of the fainter is found in the louder.
  double hiss_difference = 4;
  double shared_hiss = 0.7;
};

}  // namespace oddnote::detect
