#include <algorithm>

#include "bindings.hpp"

namespace oddnote::python {
namespace {

template <class Number>
using Numbers = nb::ndarray<const Number, nb::ndim<2>, nb::device::cpu>;

// Reads the caller's array in place, whatever its strides, so the dataset's own copy is the only one.
template <class Number>
void append_features(Dataset& dataset, const Numbers<Number>& numbers,
                     const std::vector<std::string>& names) {
  if (numbers.shape(0) != dataset.items.size()) throw Error("the matrix needs one row for each item");
  const auto view = numbers.view();
  const nb::gil_scoped_release release;
  const Matrix& old = dataset.features;
  Matrix joined(view.shape(0), old.columns + view.shape(1));
  for (std::size_t row = 0; row < joined.rows; ++row) {
    std::ranges::copy(old.row(row), joined.row(row).begin());
    for (std::size_t i = 0; i < view.shape(1); ++i)
      joined(row, old.columns + i) = static_cast<float>(view(row, i));
  }
  dataset.features = std::move(joined);
  dataset.feature_names.insert(dataset.feature_names.end(), names.begin(), names.end());
}

void add_item(Dataset& dataset, const std::string& id, std::vector<std::string> labels, std::string split,
              std::string artist, const std::optional<std::filesystem::path>& file, std::string sequence) {
  dataset.items.push_back({.id = io::unescape_bytes(id),
                           .labels = std::move(labels),
                           .split = std::move(split),
                           .artist = std::move(artist),
                           .file = file.value_or(""),
                           .sequence = std::move(sequence)});
}

}  // namespace

void bind_datasets(nb::module_& module) {
  nb::enum_<Dataset::Form>(module, "Form")
      .value("files", Dataset::Form::files)
      .value("folder", Dataset::Form::folder)
      .value("sequences", Dataset::Form::sequences)
      .value("features", Dataset::Form::features);

  nb::class_<Dataset>(module, "Dataset")
      .def(nb::init())
      .def_rw("form", &Dataset::form)
      .def_rw("name", &Dataset::name)
      .def("add_item", &add_item, nb::arg("id"), nb::arg("labels"), nb::arg("split"), nb::arg("artist"),
           nb::arg("file").none(), nb::arg("sequence"))
      .def("append_features", &append_features<float>, nb::arg().noconvert(), nb::arg())
      .def("append_features", &append_features<double>);

  module.def(
      "read_dataset",
      [](const std::vector<std::filesystem::path>& inputs, const Options& options) {
        return read_dataset(inputs, options);
      },
      WithoutGil());
  module.def("parse_table",
             [](const nb::bytes& table, const std::filesystem::path& folder, const Options& options) {
               std::string bytes(table.c_str(), table.size());
               const nb::gil_scoped_release release;
               return parse_table(std::move(bytes), folder, options);
             });
}

}  // namespace oddnote::python
